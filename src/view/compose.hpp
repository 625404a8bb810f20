#pragma once

#include <functional>

#include "oriel/image.hpp"
#include "oriel/result.hpp"
#include "view/layout.hpp"

namespace oriel {

/// Draws the whole of one view. The target has the size of `Layout::picture`, or is within a tenth of it.
using DrawTile = std::function<Result<>(const Tile& tile, ImageView<Rgba8> target)>;

/// Puts frames together from their views. Where it can, it has each drawn straight into its place.
class Compositor {
 public:
  explicit Compositor(Layout layout) : layout_(std::move(layout)) {}

  [[nodiscard]] Result<> compose(const DrawTile& draw, ImageView<Rgba8> frame);

 private:
  [[nodiscard]] Result<> draw_tile(const DrawTile& draw, const Tile& tile, ImageView<Rgba8> target);

  Layout layout_;
  Image<Rgba8> unsqueezed_;
  Image<Rgba8> right_eye_;
};

/// Makes `left` the picture for red-cyan glasses, by Eric Dubois's least-squares matrices in linear light.
void merge_anaglyph(ImageView<Rgba8> left, ImageView<const Rgba8> right);

}  // namespace oriel
