#pragma once

#include <optional>
#include <vector>

#include "io/image/picture.hpp"
#include "oriel/depth.hpp"

// The parts of a frame that are not its picture: packed depth, the gutter before it, and black bars.

namespace oriel {

struct PackedHalves {
  Rect colour;
  Rect depth;
};

/// Nothing if the picture is too small to halve. With no packing, both are the whole.
[[nodiscard]] std::optional<PackedHalves> packed_halves(Size whole, std::optional<Packing> packing,
                                                        int gutter_px = 0);

/// The width of the white strip that Depth Anything, for one, leaves between the halves. 0 if there is none.
[[nodiscard]] int gutter_px_of(ImageView<const Rgba8> packed, Packing packing);
[[nodiscard]] Result<int> gutter_px_of(const Picture& packed, Packing packing);

/// Finds a letterbox or a pillarbox: two bars of equal width that are black in every frame, with straight
/// inner edges. A thing before a black backdrop has none.
class BarFinder {
 public:
  explicit BarFinder(Size size) : rows_(size.height), columns_(size.width) {}

  void add(ImageView<const Rgba8> frame);
  /// False once no later frame could show bars.
  [[nodiscard]] bool may_find_bars() const;
  /// What lies between the bars, if there are any.
  [[nodiscard]] std::optional<Rect> inside() const;

 private:
  // The largest share of each line that any frame has lit.
  std::vector<float> rows_;
  std::vector<float> columns_;
};

[[nodiscard]] std::optional<Rect> inside_bars(ImageView<const Rgba8> picture);

/// How unlike in shape two sizes are; 0 if they are the same.
[[nodiscard]] inline float misfit(Size a, Size b) {
  return std::abs(std::log(extent_of(a).x / extent_of(a).y * extent_of(b).y / extent_of(b).x));
}

/// `part` of a picture of size `from`, in one of size `to`. It is never empty.
[[nodiscard]] Rect same_part(Rect part, Size from, Size to);

/// The picture with `inside`, a part of its region, as its region.
[[nodiscard]] Picture without_bars(Picture picture, Rect inside);

}  // namespace oriel
