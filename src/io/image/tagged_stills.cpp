#include "io/image/tagged_stills.hpp"

#include <jxl/encode_cxx.h>
#include <jxl/resizable_parallel_runner_cxx.h>
#include <libheif/heif.h>
#include <zlib.h>

#include <cstring>

#include "io/video/colour_converter.hpp"

namespace oriel {
namespace {

template <class T, auto Free>
using HeifPointer = std::unique_ptr<T, std::integral_constant<decltype(Free), Free>>;

Result<> heif_status(heif_error status) {
  if (status.code == heif_error_Ok) return {};
  return fail(Errc::io_failed, "{}", status.message);
}

Result<> jxl_status(JxlEncoderStatus status) {
  if (status != JXL_ENC_ERROR) return {};
  return fail(Errc::io_failed, "the JXL encoder failed");
}

/// Interleaved, in one byte a sample or in two with the low one first.
Result<> add_samples(heif_image* image, ImageView<const Rgba16> picture, int channels, int bits) {
  ORIEL_CHECK(heif_status(
      heif_image_add_plane(image, heif_channel_interleaved, picture.width(), picture.height(), bits)));
  int stride = 0;
  std::uint8_t* const plane = heif_image_get_plane(image, heif_channel_interleaved, &stride);
  const auto top = static_cast<float>((1 << bits) - 1);
  for (int y = 0; y < picture.height(); ++y) {
    std::uint8_t* byte = plane + std::ptrdiff_t{y} * stride;
    for (int x = 0; x < picture.width(); ++x) {
      const glm::uvec4 levels(levels_of(picture(x, y)) * top + 0.5f);
      for (int c = 0; c < channels; ++c) {
        *byte++ = static_cast<std::uint8_t>(levels[c]);
        if (bits > 8) *byte++ = static_cast<std::uint8_t>(levels[c] >> 8U);
      }
    }
  }
  return {};
}

}  // namespace

std::string with_colour_tags(std::string png, ColourSpace space) {
  constexpr std::size_t after_header = 33;
  const ColourTags tags = tags_of(space);
  std::string chunk{
      0, 0, 0, 4, 'c', 'I', 'C', 'P', static_cast<char>(tags.primaries), static_cast<char>(tags.transfer),
      0, 1};
  const uLong sum = crc32(0, reinterpret_cast<const Bytef*>(&chunk[4]), 8);
  for (const unsigned shift : {24U, 16U, 8U, 0U}) chunk += static_cast<char>(sum >> shift);
  png.insert(after_header, chunk);
  return png;
}

Result<std::string> encode_avif(ImageView<const Rgba16> picture, const PixelFormat& format,
                                std::string_view xmp) {
  const int bits = std::min(format.bits, 10);
  const heif_chroma chroma =
      bits > 8 ? (format.alpha ? heif_chroma_interleaved_RRGGBBAA_LE : heif_chroma_interleaved_RRGGBB_LE)
               : (format.alpha ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB);
  const HeifPointer<heif_context, heif_context_free> context(heif_context_alloc());
  HeifPointer<heif_image, heif_image_release> image;
  ORIEL_CHECK(heif_status(heif_image_create(picture.width(), picture.height(), heif_colorspace_RGB, chroma,
                                            std::out_ptr(image))));
  ORIEL_CHECK(add_samples(image.get(), picture, format.alpha ? 4 : 3, bits));

  HeifPointer<heif_encoder, heif_encoder_release> encoder;
  ORIEL_CHECK(heif_status(
      heif_context_get_encoder_for_format(context.get(), heif_compression_AV1, std::out_ptr(encoder))));
  ORIEL_CHECK(heif_status(heif_encoder_set_lossy_quality(encoder.get(), 85)));
  // An encoder that lacks one of these does without it.
  heif_encoder_set_parameter_integer(encoder.get(), "speed", 7);
  heif_encoder_set_parameter_string(encoder.get(), "chroma", "444");

  const ColourTags tags = tags_of(format.space);
  const HeifPointer<heif_color_profile_nclx, heif_nclx_color_profile_free> points(
      heif_nclx_color_profile_alloc());
  const HeifPointer<heif_encoding_options, heif_encoding_options_free> options(heif_encoding_options_alloc());
  points->color_primaries = static_cast<heif_color_primaries>(tags.primaries);
  points->transfer_characteristics = static_cast<heif_transfer_characteristics>(tags.transfer);
  points->matrix_coefficients = points->color_primaries == heif_color_primaries_ITU_R_BT_2020_2_and_2100_0
                                    ? heif_matrix_coefficients_ITU_R_BT_2020_2_non_constant_luminance
                                    : heif_matrix_coefficients_ITU_R_BT_601_6;
  points->full_range_flag = 1;
  options->output_nclx_profile = points.get();
  ORIEL_CHECK(heif_status(heif_image_set_nclx_color_profile(image.get(), points.get())));
  HeifPointer<heif_image_handle, heif_image_handle_release> handle;
  ORIEL_CHECK(heif_status(heif_context_encode_image(context.get(), image.get(), encoder.get(), options.get(),
                                                    std::out_ptr(handle))));
  if (!xmp.empty())
    ORIEL_CHECK(heif_status(heif_context_add_XMP_metadata(context.get(), handle.get(), xmp.data(),
                                                          static_cast<int>(xmp.size()))));

  std::string bytes;
  heif_writer writer{
      .writer_api_version = 1, .write = [](heif_context*, const void* data, std::size_t size, void* to) {
        static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
        return heif_error{.code = heif_error_Ok, .subcode = heif_suberror_Unspecified, .message = ""};
      }};
  ORIEL_CHECK(heif_status(heif_context_write(context.get(), &writer, &bytes)));
  return bytes;
}

Result<std::string> encode_jxl(ImageView<const Rgba16> picture, const PixelFormat& format,
                               std::string_view xmp) {
  const JxlResizableParallelRunnerPtr threads = JxlResizableParallelRunnerMake(nullptr);
  JxlResizableParallelRunnerSetThreads(
      threads.get(), JxlResizableParallelRunnerSuggestThreads(picture.width(), picture.height()));
  const JxlEncoderPtr owned = JxlEncoderMake(nullptr);
  JxlEncoder* const encoder = owned.get();
  ORIEL_CHECK(jxl_status(JxlEncoderSetParallelRunner(encoder, JxlResizableParallelRunner, threads.get())));
  if (!xmp.empty()) ORIEL_CHECK(jxl_status(JxlEncoderUseBoxes(encoder)));

  JxlBasicInfo info;
  JxlEncoderInitBasicInfo(&info);
  info.xsize = picture.width();
  info.ysize = picture.height();
  info.bits_per_sample = format.bits;
  info.alpha_bits = format.alpha ? format.bits : 0;
  info.num_extra_channels = format.alpha ? 1 : 0;
  ORIEL_CHECK(jxl_status(JxlEncoderSetBasicInfo(encoder, &info)));
  // It has the code points of H.273, but for Display P3's.
  const ColourTags tags = tags_of(format.space);
  const JxlColorEncoding colour{.color_space = JXL_COLOR_SPACE_RGB,
                                .white_point = JXL_WHITE_POINT_D65,
                                .primaries = format.space == ColourSpace::p3
                                                 ? JXL_PRIMARIES_P3
                                                 : static_cast<JxlPrimaries>(tags.primaries),
                                .transfer_function = static_cast<JxlTransferFunction>(tags.transfer),
                                .rendering_intent = JXL_RENDERING_INTENT_RELATIVE};
  ORIEL_CHECK(jxl_status(JxlEncoderSetColorEncoding(encoder, &colour)));
  if (!xmp.empty())
    ORIEL_CHECK(jxl_status(JxlEncoderAddBox(
        encoder, "xml ", reinterpret_cast<const std::uint8_t*>(xmp.data()), xmp.size(), JXL_FALSE)));

  JxlEncoderFrameSettings* const settings = JxlEncoderFrameSettingsCreate(encoder, nullptr);
  ORIEL_CHECK(jxl_status(JxlEncoderSetFrameDistance(settings, JxlEncoderDistanceFromQuality(95))));
  ORIEL_CHECK(jxl_status(JxlEncoderFrameSettingsSetOption(settings, JXL_ENC_FRAME_SETTING_EFFORT, 4)));
  const JxlPixelFormat layout{.num_channels = 3 + info.num_extra_channels,
                              .data_type = JXL_TYPE_UINT16,
                              .endianness = JXL_NATIVE_ENDIAN};
  std::vector<std::uint16_t> samples(picture.size().area() * layout.num_channels);
  for (std::ptrdiff_t y = 0, at = 0; y < picture.height(); ++y)
    for (const Rgba16& pixel : std::span(picture.row(static_cast<int>(y)), picture.width()))
      std::memcpy(&samples[at++ * layout.num_channels], &pixel, layout.num_channels * sizeof(std::uint16_t));
  ORIEL_CHECK(jxl_status(
      JxlEncoderAddImageFrame(settings, &layout, samples.data(), std::span(samples).size_bytes())));
  JxlEncoderCloseInput(encoder);

  std::string bytes;
  std::vector<std::uint8_t> piece(1 << 16);
  for (JxlEncoderStatus status = JXL_ENC_NEED_MORE_OUTPUT; status == JXL_ENC_NEED_MORE_OUTPUT;) {
    std::uint8_t* end = piece.data();
    std::size_t room = piece.size();
    status = JxlEncoderProcessOutput(encoder, &end, &room);
    ORIEL_CHECK(jxl_status(status));
    bytes.append(piece.data(), end);
  }
  return bytes;
}

}  // namespace oriel
