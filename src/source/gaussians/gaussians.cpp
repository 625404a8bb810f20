#include "source/gaussians/gaussians.hpp"

#include "source/gaussians/kinds.hpp"

namespace oriel {

Result<Source> open_gaussians(const Path& input, const LoadOptions& /*options*/, const Context& /*context*/,
                              const Monitor& monitor) {
  ORIEL_TRY(Gaussians scene, read_gaussians(input, monitor));
  if (scene.photo) return photo_of_gaussians(input, std::move(scene));
  return placed_gaussians(input, std::move(scene));
}

Result<GaussianRenderer> load_gaussians(std::shared_ptr<const Gaussians> scene, vec3 forward,
                                        const ScenePlan& plan, const Context& context,
                                        const Monitor& monitor) {
  ORIEL_TRY(const RenderContext backend, render_context(context, plan.options.backend));
  GaussianRenderer renderer(backend, std::move(scene));
  if (backend.device && !renderer.on_gpu())
    monitor.warn(plan.source.name + ": has more Gaussians than the GPU can hold, so the CPU draws them");
  ORIEL_CHECK(renderer.face(forward));
  return renderer;
}

}  // namespace oriel
