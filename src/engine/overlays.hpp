#pragma once

#include <cmath>

#include "engine/frame_state.hpp"
#include "render/context.hpp"
#include "view/facing_plane.hpp"

namespace oriel {

class Drawable;

struct OverlayTimes {
  double start_s = -INFINITY;
  double end_s = INFINITY;
  double fade_in_s = 0;
  double fade_out_s = 0;

  /// From 0 to 1.
  [[nodiscard]] float shown_at(double time_s) const;
};

/// An overlay that has been drawn and given its place.
struct PlacedOverlay {
  Image<Rgba8> picture;
  vec2 centre{0.5f};  ///< In shares of the resting frame, like `size`.
  vec2 size{1};
  FacingPlane plane;
  bool on_frame = false;
  float opacity = 1;
  OverlayTimes times;
};

struct Overlays {
  std::vector<PlacedOverlay> placed;  ///< The farthest first.
  bool over_layers = false;           ///< Whether views come from a march through `Drawable::layers`.
};

/// Draws one view with the drawable's overlays. What is on the frame gets the inverse depth `sharp`.
[[nodiscard]] Result<> draw_with_overlays(const RenderContext& context, Drawable& drawable,
                                          const FrameState& state, float sharp, const RenderTarget& target);

}  // namespace oriel
