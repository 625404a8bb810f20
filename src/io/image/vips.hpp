#pragma once

// What the files of this module that call libvips share.

#include <vips/vips8>

#include <string>

#include "io/image/picture.hpp"

namespace oriel {

/// Starts libvips once: silent, without a cache, and with only the decoders of PictureFormat.
void start_vips();

/// The first line of what libvips has reported, without the name of the function that reported it.
[[nodiscard]] std::string cause_of(const vips::VError& error);

/// The picture's file or bytes. A source takes names literally, where a file name could carry options.
[[nodiscard]] vips::VSource source_of(const Picture& picture);

/// The picture's region as it is stored, to be read once from top to bottom. `shrink` is for JPEG only.
[[nodiscard]] vips::VImage stream_region(const Picture& picture, int shrink = 1);

[[nodiscard]] std::unexpected<Error> damaged(const Picture& picture, const vips::VError& error);

/// A view of pixels for libvips to read or write. It does not own them.
template <class T>
[[nodiscard]] vips::VImage borrow(ImageView<T> image, int bands, VipsBandFormat format) {
  assert(image.stride() == image.width());
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): libvips has one signature for both uses.
  return vips::VImage::new_from_memory(const_cast<std::remove_const_t<T>*>(image.row(0)),
                                       image.size().area() * sizeof(T), image.width(), image.height(), bands,
                                       format);
}

}  // namespace oriel
