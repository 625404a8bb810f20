#pragma once

#include "oriel/image.hpp"

namespace oriel {

/// How an upright picture was stored: mirrored first, then transposed.
struct Orientation {
  bool mirror_x = false;
  bool mirror_y = false;
  bool transpose = false;

  /// From the EXIF tag. Values outside 1 to 8 mean upright.
  [[nodiscard]] static constexpr Orientation from_exif(int tag) {
    return {.mirror_x = tag == 2 || tag == 3 || tag == 6 || tag == 7,
            .mirror_y = tag == 3 || tag == 4 || tag == 7 || tag == 8,
            .transpose = tag >= 5 && tag <= 8};
  }

  /// Upright size from stored size, and the reverse.
  [[nodiscard]] constexpr Size turn(Size size) const {
    return transpose ? Size{.width = size.height, .height = size.width} : size;
  }

  /// Where `area` of an upright picture of size `whole` is stored.
  [[nodiscard]] constexpr Rect stored(Rect area, Size whole) const {
    if (mirror_x) area.x = whole.width - area.x - area.width;
    if (mirror_y) area.y = whole.height - area.y - area.height;
    return transpose ? Rect{.x = area.y, .y = area.x, .width = area.height, .height = area.width} : area;
  }

  bool operator==(const Orientation&) const = default;
};

template <class T>
[[nodiscard]] Image<T> upright(Image<T> stored, Orientation orientation) {
  if (orientation == Orientation{}) return stored;
  Image<T> result(orientation.turn(stored.size()));
  // In bands, so that a transposed read stays in the cache.
  constexpr int band = 64;
  for (int left = 0; left < result.width(); left += band)
    for (int y = 0; y < result.height(); ++y)
      for (int x = left; x < std::min(left + band, result.width()); ++x) {
        const Rect at = orientation.stored({.x = x, .y = y, .width = 1, .height = 1}, result.size());
        result(x, y) = stored(at.x, at.y);
      }
  return result;
}

}  // namespace oriel
