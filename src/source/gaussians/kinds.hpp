#pragma once

#include "engine/source.hpp"
#include "render/gaussians/gaussian_renderer.hpp"

namespace oriel {

[[nodiscard]] Source placed_gaussians(const Path& input, Gaussians scene);
/// Requires the scene to have a camera.
[[nodiscard]] Result<Source> photo_of_gaussians(const Path& input, Gaussians scene);

/// On the plan's back end, and sorted along `forward`.
[[nodiscard]] Result<GaussianRenderer> load_gaussians(std::shared_ptr<const Gaussians> scene, vec3 forward,
                                                      const ScenePlan& plan, const Context& context,
                                                      const Monitor& monitor);

}  // namespace oriel
