#pragma once

#include <optional>

#include "logic/render_scale.hpp"
#include "pipeline/stage.hpp"

namespace oriel::viewer {

/// All that the window's picture depends on.
struct Order {
  Moment moment;
  std::optional<vec3> right_eye_m;  ///< Makes an anaglyph, in which the moment's eye is the left.
  std::optional<Camera> outside;    ///< Makes the world view.
  Size pixels;
  int revision = 0;  ///< Changes whenever the stage itself does.
};

/// Keeps the window's picture up to date with the least work: coarse while things move too fast for the
/// machine, sharp once they rest, and not drawn at all while nothing changes.
class Painter {
 public:
  /// Returns whether the picture is new. `fixed_scale` takes the place of the scale that would be chosen.
  [[nodiscard]] Result<bool> paint(Stage& stage, const Order& order, std::optional<float> fixed_scale,
                                   double now_s, double interval_s);

  [[nodiscard]] ImageView<const Rgba8> picture() const { return picture_; }
  [[nodiscard]] float scale() const { return scale_; }
  /// What the newest picture took.
  [[nodiscard]] double draw_s() const { return draw_s_; }

 private:
  [[nodiscard]] Result<> draw(Stage& stage, const Order& order, Size size);

  RenderScale scales_;
  std::optional<Order> drawn_;
  double drawn_at_s_ = 0;
  double draw_s_ = 0;
  float scale_ = 1;
  Image<Rgba8> picture_;
  Image<Rgba8> right_;
};

}  // namespace oriel::viewer
