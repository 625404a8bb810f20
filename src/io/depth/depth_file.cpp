#include "io/depth/depth_file.hpp"

#include <cmath>
#include <fstream>

#include "io/depth/false_colour.hpp"
#include "io/depth/raw_array.hpp"
#include "io/depth/thinned_rows.hpp"
#include "io/image/exr.hpp"
#include "io/image/vips.hpp"
#include "io/input_file.hpp"

namespace oriel {
namespace {

/// Takes rows of floats from libvips.
struct Collector {
  ThinnedRows<> rows;
  DepthEncoding encoding;
  float white;
  std::ptrdiff_t coloured = 0;
  std::ptrdiff_t seen = 0;

  float decode(std::span<const float> pixel) {
    if (encoding == DepthEncoding::unity_rgba)
      return (pixel[0] + (pixel[1] + (pixel[2] + pixel[3] / 255) / 255) / 255) / 255;
    ++seen;
    if (pixel.size() >= 3 && std::abs(pixel[0] - pixel[1]) + std::abs(pixel[1] - pixel[2]) > white / 8)
      ++coloured;
    return pixel[0];
  }

  static int add_strip(VipsRegion* strip, VipsRect* area, void* collector) {
    auto& self = *static_cast<Collector*>(collector);
    const std::size_t bands = strip->im->Bands;
    for (int y = area->top; y < area->top + area->height; ++y) {
      const auto* row = reinterpret_cast<const float*>(VIPS_REGION_ADDR(strip, 0, y));
      self.rows.add(y, [&](int x) { return self.decode({row + x * bands, bands}); });
    }
    return 0;
  }
};

/// Many 16-bit maps are 8-bit ones that an editor has widened.
float step_of_16_bits(const Image<float>& values) {
  for (const int step : {257, 256})
    if (std::ranges::all_of(values.pixels(),
                            [&](float value) { return static_cast<int>(value) % step == 0; }))
      return static_cast<float>(step);
  return 1;
}

/// As they are stored, with no profile, since the programs that paint depth use none.
Image<Rgba8> read_stored_colours(const Picture& picture) {
  const vips::VImage image =
      stream_region(picture).colourspace(VIPS_INTERPRETATION_sRGB).cast(VIPS_FORMAT_UCHAR);
  ThinnedRows<Rgba8> rows({.width = image.width(), .height = image.height()});
  const auto add_strip = [](VipsRegion* strip, VipsRect* area, void* collected) {
    for (int y = area->top; y < area->top + area->height; ++y)
      static_cast<ThinnedRows<Rgba8>*>(collected)->add(y, [&](int x) {
        const VipsPel* pixel = VIPS_REGION_ADDR(strip, x, y);
        return Rgba8{.r = pixel[0], .g = pixel[1], .b = pixel[2], .a = 255};
      });
    return 0;
  };
  if (vips_sink_disc(image.get_image(), add_strip, &rows) != 0) throw vips::VError();
  return upright(std::move(rows).take(), picture.orientation);
}

std::unexpected<Error> not_packed(const Path& file) {
  return fail(Errc::bad_file, "{}: is not 8-bit RGBA, as Unity's packing is; leave out --depth-encoding",
              utf8(file));
}

}  // namespace

Result<DepthMap> read_depth(const Picture& picture, DepthEncoding encoding) try {
  if (picture.format == PictureFormat::exr)
    return encoding == DepthEncoding::grey ? read_exr_depth(picture) : not_packed(picture.file);
  const vips::VImage image = stream_region(picture);
  if (encoding == DepthEncoding::unity_rgba && (image.bands() != 4 || image.format() != VIPS_FORMAT_UCHAR))
    return not_packed(picture.file);

  const bool is_rounded = encoding == DepthEncoding::grey && vips_band_format_isint(image.format()) != 0;
  Collector collector{
      .rows = ThinnedRows({.width = image.width(), .height = image.height()}),
      .encoding = encoding,
      .white = is_rounded ? static_cast<float>(vips_image_get_format_max(image.format())) : 1};
  if (vips_sink_disc(image.cast(VIPS_FORMAT_FLOAT).get_image(), Collector::add_strip, &collector) != 0)
    throw vips::VError();

  // Some scales paint all that is far in black.
  if (is_rounded && collector.coloured > collector.seen / 200) {
    const Image<Rgba8> colours = read_stored_colours(picture);
    if (const std::optional<FalseColour> painted = FalseColour::recognise(colours))
      return painted->decode(colours);
  }
  DepthMap map{.values = upright(std::move(collector.rows).take(), picture.orientation),
               .white = collector.white,
               .has_colour = collector.coloured > collector.seen / 4};
  if (is_rounded) map.step = image.format() == VIPS_FORMAT_USHORT ? step_of_16_bits(map.values) : 1;
  return map;
} catch (const vips::VError& error) {
  return damaged(picture, error);
}

Result<DepthMap> read_depth(const Path& file, DepthEncoding encoding) {
  ORIEL_TRY(const std::string start, read_bytes(file, npy_signature.size()));
  const bool is_npy = start == npy_signature;
  if (!is_npy && !start.starts_with("Pf") && !start.starts_with("PF")) {
    ORIEL_TRY(const Picture picture, open_picture(file));
    return read_depth(picture, encoding);
  }
  if (encoding != DepthEncoding::grey) return not_packed(file);
  std::ifstream stream(file, std::ios::binary);
  return is_npy ? read_npy(stream, utf8(file)) : read_pfm(stream, utf8(file));
}

}  // namespace oriel
