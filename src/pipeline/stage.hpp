#pragma once

#include <optional>

#include "oriel/image.hpp"
#include "oriel/result.hpp"
#include "scene/light.hpp"
#include "view/window.hpp"

namespace oriel {

/// All that one frame of a stage depends on.
struct Moment {
  WindowView view;
  double time_s = 0;  ///< Of the scene's own animation.
  /// Who characters look at. It is not `view.eye_m` in a stereo pair, whose two frames share one viewer.
  vec3 viewer_m{0, 0, default_viewing_distance_m};
  std::optional<KeyLight> light;  ///< Default: the scene's own.
  std::optional<vec2> pointer_m;  ///< Where the mouse is on the glass.
};

/// Something set up to be seen through the glass: a photo, a model or a built-in scene.
/// It may be made on one thread and used on another, one call at a time.
class Stage {
 public:
  Stage() = default;
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  Stage(Stage&&) = delete;
  Stage& operator=(Stage&&) = delete;
  virtual ~Stage() = default;

  /// Fills `frame`, which covers the glass, with opaque pixels. The glass and the frame may change size
  /// from one call to the next.
  [[nodiscard]] virtual Result<> draw(const Moment& moment, ImageView<Rgba8> frame) = 0;

  /// The same scene as it stands in the room, from anywhere.
  [[nodiscard]] virtual Result<> draw_from_outside(const Moment& moment, const Camera& camera,
                                                   ImageView<Rgba8> frame) = 0;
};

}  // namespace oriel
