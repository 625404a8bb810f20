#pragma once

// What the files of this module that call libvips share.

#include <vips/vips8>

#include <array>
#include <string>

#include "core/staged_file.hpp"
#include "io/image/picture.hpp"

namespace oriel {

struct VipsDecoder {
  PictureFormat format;
  const char* type;  ///< Its class in libvips.
  const char* name;  ///< As users know it.
};

inline constexpr std::array<VipsDecoder, 8> vips_decoders{
    {{PictureFormat::jpeg, "VipsForeignLoadJpeg", "JPEG"},
     {PictureFormat::png, "VipsForeignLoadPng", "PNG"},
     {PictureFormat::heif, "VipsForeignLoadHeif", "HEIC, AVIF"},
     {PictureFormat::webp, "VipsForeignLoadWebp", "WebP"},
     {PictureFormat::jxl, "VipsForeignLoadJxl", "JXL"},
     {PictureFormat::tiff, "VipsForeignLoadTiff", "TIFF"},
     {PictureFormat::gif, "VipsForeignLoadNsgif", "GIF"},
     {PictureFormat::raw, "VipsForeignLoadDcRaw", "camera raw"}}};

/// Starts libvips once: silent, without a cache, and with only those decoders.
void start_vips();

/// The first line of what libvips has reported, without the name of the function that reported it.
[[nodiscard]] std::string cause_of(const vips::VError& error);

/// The picture's file or bytes. A source takes names literally, where a file name could carry options.
[[nodiscard]] vips::VSource source_of(const Picture& picture);

/// All of it, by the decoder of its format. No pixel is read yet.
[[nodiscard]] vips::VImage load_picture(const Picture& picture,
                                        vips::VOption* options = vips::VImage::option());

/// The bytes of a part of its metadata, which last as long as it does. Empty if it has none.
[[nodiscard]] std::string_view blob_of(const vips::VImage& image, const char* name);

/// The picture's region as it is stored, to be read once from top to bottom. `shrink` is for JPEG only.
[[nodiscard]] vips::VImage stream_region(const Picture& picture, int shrink = 1);

[[nodiscard]] std::unexpected<Error> damaged(const Picture& picture, const vips::VError& error);

[[nodiscard]] vips::VTarget target_of(const StagedFile& file);

/// Options for any encoder.
[[nodiscard]] vips::VOption* without_metadata();

[[nodiscard]] std::unexpected<Error> unwritable(const StagedFile& file, std::string_view cause);

/// A view of pixels for libvips to read or write. It does not own them.
template <class T>
[[nodiscard]] vips::VImage borrow(ImageView<T> image, int bands, VipsBandFormat format) {
  assert(image.stride() == image.width());
  start_vips();
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): libvips has one signature for both uses.
  return vips::VImage::new_from_memory(const_cast<std::remove_const_t<T>*>(image.row(0)),
                                       image.size().area() * sizeof(T), image.width(), image.height(), bands,
                                       format);
}

/// The same, as sRGB without its alpha.
[[nodiscard]] inline vips::VImage borrow_rgb(ImageView<const Rgba8> image) {
  return borrow(image, 4, VIPS_FORMAT_UCHAR)
      .extract_band(0, vips::VImage::option()->set("n", 3))
      .copy(vips::VImage::option()->set("interpretation", VIPS_INTERPRETATION_sRGB));
}

}  // namespace oriel
