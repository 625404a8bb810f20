#pragma once

#include <optional>

#include "engine/sequence.hpp"
#include "logic/render_scale.hpp"

namespace oriel::viewer {

/// All that the window's picture depends on.
struct FrameRequest {
  FrameState state;
  std::optional<vec3> right_eye_m;  ///< Makes a pair, in which the state's eye is the left.
  Arrangement pair = Arrangement::anaglyph;
  Effects effects;
  Size pixels;
  int revision = 0;  ///< Changes whenever the scene, or how the user has adjusted it, does.
};

/// The scene that is still seen under the one that arrives.
struct Outgoing {
  const Scene::Impl* scene;
  FrameRequest request;
  Cue cue;
  float progress;
};

/// Keeps the window's picture up to date with the least work: coarse while things move too fast for the
/// machine, sharp once they rest, and not drawn at all while nothing changes.
class Painter {
 public:
  /// Returns whether the picture is new. `fixed_scale` takes the place of the scale that would be chosen.
  [[nodiscard]] Result<bool> paint(const Scene::Impl& scene, const FrameRequest& request,
                                   std::optional<float> fixed_scale, double now_s, double interval_s,
                                   const std::optional<Outgoing>& outgoing = {});

  [[nodiscard]] ImageView<const Rgba8> picture() const { return picture_; }
  [[nodiscard]] float scale() const { return scale_; }
  /// What the newest picture took.
  [[nodiscard]] double draw_s() const { return draw_s_; }

 private:
  [[nodiscard]] Result<> draw(const Scene::Impl& scene, const FrameRequest& request,
                              const std::optional<Outgoing>& outgoing, Size size);

  RenderScale scales_;
  std::optional<FrameRequest> drawn_;
  double drawn_at_s_ = 0;
  double draw_s_ = 0;
  float scale_ = 1;
  Image<Rgba8> picture_;
  RenderContext host_;  ///< Two scenes share no device, so they are mixed here.
};

}  // namespace oriel::viewer
