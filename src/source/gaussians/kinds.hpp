#pragma once

#include "render/gaussians/gaussian_renderer.hpp"
#include "scene/posture.hpp"
#include "source/photo/photo.hpp"

namespace oriel {

/// What Gaussians that have a camera are framed as.
struct FilmedGaussians {
  const PhotoSource* photo;
  vec3 gap_colour;  ///< In levels, of what no Gaussian covers.
};

class GaussianSource : public Source::Impl {
 public:
  GaussianSource(SourceInfo described, std::shared_ptr<const Gaussians> gaussians)
      : Impl(std::move(described)), scene(std::move(gaussians)) {}

  /// Nothing for a scene that stands in a window.
  [[nodiscard]] virtual std::optional<FilmedGaussians> filmed() const { return std::nullopt; }

  const std::shared_ptr<const Gaussians> scene;
};

struct GaussianPlacement {
  mat3 turn;
  BoundingBox bounds;  ///< After the turn.
  ModelOptions options;

  [[nodiscard]] mat4 world_from_turned(vec2 glass_m) const;
  [[nodiscard]] vec3 in_scene(vec3 direction) const { return glm::normalize(direction * turn); }
};

[[nodiscard]] Result<GaussianPlacement> place_gaussians(const GaussianSource& source,
                                                        const ModelOptions& options);

[[nodiscard]] Source placed_gaussians(const Path& input, Gaussians scene);
/// Requires the scene to have a camera.
[[nodiscard]] Result<Source> photo_of_gaussians(const Path& input, Gaussians scene);

/// On the plan's back end, and sorted along `forward`.
[[nodiscard]] Result<GaussianRenderer> load_gaussians(std::shared_ptr<const Gaussians> scene, vec3 forward,
                                                      const ScenePlan& plan, const Context& context,
                                                      const Monitor& monitor);

}  // namespace oriel
