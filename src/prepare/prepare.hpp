#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "oriel/drawing.hpp"
#include "oriel/image.hpp"
#include "oriel/monitor.hpp"
#include "oriel/result.hpp"
#include "scene/layered_image.hpp"
#include "view/shot.hpp"

namespace oriel {

/// The colour of the point at a photo's pixel and an inverse depth, if some other picture shows it. It is
/// called from many threads.
using SeenElsewhere = std::function<std::optional<Rgba8>(vec2 pixel, float inverse_depth)>;

/// A photo, or the part of it that will be seen, at the resolution that the output needs.
struct PhotoPart {
  ImageView<const Rgba8> colour;  ///< Alpha is ignored.
  Lens lens;
  /// In 1/m, finite and not negative. Its true resolution tells how far its edges can be trusted.
  ImageView<const float> inverse_depth;
  Rect depth_area;  ///< What `inverse_depth` is stretched over, in the pixels of `colour`.
  /// The camera's own matte of the people in the photo, if it made one. It is stretched like the depth.
  ImageView<const std::uint8_t> people;
  /// For a part of a larger picture, that picture's usual range of inverse depth, which edges are judged by.
  float least_span = 0;
  SeenElsewhere seen_elsewhere{};  ///< May be empty. It takes the pixels of `colour`.
};

/// The photo of which `colour` is the part that `coverage` names.
[[nodiscard]] inline PhotoPart covered_photo(ImageView<const Rgba8> colour,
                                             ImageView<const float> inverse_depth, const Coverage& coverage) {
  return {.colour = colour,
          .lens = coverage.lens,
          .inverse_depth = inverse_depth,
          .depth_area = {.x = -coverage.crop.x,
                         .y = -coverage.crop.y,
                         .width = coverage.scaled.width,
                         .height = coverage.scaled.height}};
}

inline constexpr int inpaint_px = 512;

/// Returns a picture of `inpaint_px` a side with new colours wherever `hole` is not zero.
using Inpaint =
    std::function<Result<Image<Rgba8>>(ImageView<const Rgba8> picture, ImageView<const std::uint8_t> hole)>;

struct PrepareOptions {
  /// The parallax budget: a point moves by up to this many pixels times its inverse depth.
  float shift_px_m = 0;
  Margins margins;  ///< How far to extend the photo past its borders.
  /// From 1 to `max_layers`. With 1 nothing is hidden, and edges stretch.
  int layer_limit = max_layers;
  /// Whether a single layer's edges are moved to the photo's outlines, or used as given.
  bool snaps = false;
  bool deep = false;  ///< Whether there must also be room to `deepen` the result.
  Fill fill = Fill::patches;
  Inpaint inpaint;  ///< Required for Fill::learned.
};

/// Fails with Errc::too_large if a photo of this size would not fit in the layers, or in memory.
[[nodiscard]] Result<> check_preparable(Size photo, const PrepareOptions& options);

/// Splits a photo into what is seen and what lies behind its edges. Seen from the origin, the result is
/// the photo. Fails with Errc::too_large, Errc::cancelled, or as `inpaint` does.
[[nodiscard]] Result<LayeredImage> prepare(const PhotoPart& photo, const PrepareOptions& options,
                                           const Monitor& monitor = {});

}  // namespace oriel
