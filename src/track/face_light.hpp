#pragma once

#include <optional>

#include "scene/light.hpp"
#include "track/face.hpp"
#include "track/profile.hpp"

namespace oriel {

/// Estimates the room's light from the shading of one person's skin.
///
/// One picture cannot tell dark skin from dim light, so the brightness is 1 when the person is first seen and
/// follows changes from there. The camera sees only the side of the face that is towards the screen; the
/// light keeps its side and height but is put in front of the glass, where it lights what the viewer sees.
class FaceLight {
 public:
  /// Times must rise.
  [[nodiscard]] KeyLight next(ImageView<const Rgba8> picture, const Face& face, double time_s,
                              const Webcam& camera);

 private:
  struct Shading {
    vec3 colour;  ///< Linear.
    vec2 slope;   ///< The share by which it brightens as the normal turns along the picture's x and y.
  };
  [[nodiscard]] static Shading shading_of(ImageView<const Rgba8> picture, const Face& face);

  std::optional<Shading> steady_;
  float usual_luminance_ = 0;
  double first_s_ = 0;
  double last_s_ = 0;
};

}  // namespace oriel
