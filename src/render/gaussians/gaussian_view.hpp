#pragma once

#include <glm/mat3x4.hpp>
#include <glm/mat4x4.hpp>

#include "view/camera.hpp"

namespace oriel {

/// One frame's camera, in the scene's own coordinates. A vec4 is a linear form, which is applied to (point,
/// 1).
struct GaussianView {
  /// Three forms. A point's pixel is the first two over the third, which is its distance along the view.
  glm::mat3x4 pixel{0};
  /// The depth that is written is the first of these over the second.
  glm::vec4 depth_over{0};
  glm::vec4 depth_under{0};
  vec3 eye{0};
  float near = 0;  ///< Gaussians fade in between this distance and twice it.
  /// They blend in their order along this, which every ray must roughly follow. It does not change as the
  /// eye moves or turns, so they never change places, and are sorted only once.
  vec3 forward{0, 0, -1};
  vec3 background{0};  ///< In levels.
};

/// Any perspective camera. `forward` is the world's -z, and the depth is 1/z from the eye.
[[nodiscard]] GaussianView gaussian_view(const glm::mat4& clip_from_world, vec3 eye_m,
                                         const glm::mat4& world_from_scene, Size frame);

/// A view of a photo, whose inverse depth is counted from `zero`. That is also the depth that is written.
[[nodiscard]] GaussianView gaussian_view(const View& view, float zero, float near_m,
                                         const mat3& photo_from_scene);

}  // namespace oriel
