#include <memory>

#include "pipeline/panorama_layers.hpp"
#include "pipeline/take.hpp"
#include "scene/sphere_sampling.hpp"

namespace oriel {

Result<Take> panorama_take(const RenderJob& job, const Monitor& monitor) {
  const auto source = std::make_shared<Source>();
  ORIEL_TRY(*source, open_photo_of(job, monitor));
  const Size frame = job.size.value_or(Size{1920, 1080});
  const SphereView view{.eye_m = job.eye_m.value_or(vec3(0)),
                        .look = job.look.value_or(Look{}),
                        .projection = job.panorama.view,
                        .fov_deg = job.panorama.fov_deg.value_or(90)};
  const auto prepare = [=, &job, &monitor]() -> Result<DrawPhase> {
    ORIEL_TRY(const Processor processor, open_processor(job.backend));
    ORIEL_TRY(const DrawSphere draw,
              load_panorama(*source, 0, demand_of({&view, 1}, frame, depth_range_of(source->inverse_depth)),
                            job.photo.layers, processor, job.source.models, monitor));
    return [=](double, ImageView<Rgba8> target) { return draw(view, target); };
  };
  return Take{
      .frame = frame,
      .duration_s = job.duration_s.value_or(default_duration_s),
      .prepare = prepare,
      .sphere = view.projection == Projection::equirect ? std::optional(EyeLayout::mono) : std::nullopt};
}

}  // namespace oriel
