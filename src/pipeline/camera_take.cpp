#include <memory>

#include "pipeline/take.hpp"

namespace oriel {

Result<Take> camera_take(const RenderJob& job, const Monitor& monitor) {
  const auto source = std::make_shared<Source>();
  ORIEL_TRY(*source, open_photo_of(job, monitor));
  ORIEL_TRY(const Layout layout, layout_of(job, source->size));
  const ShotOptions options{.frame = layout.picture,
                            .eye_m = job.eye_m.value_or(vec3(0)),
                            .look = job.look.value_or(Look{}),
                            .focus_m = job.photo.focus_m,
                            .zoom = job.photo.zoom,
                            .motion = motion_of(job),
                            .keys = job.keys,
                            .duration_s = asked_duration_s(job).value_or(default_duration_s),
                            .focus_at = job.photo.focus_at,
                            .crop_at = job.crop_at,
                            // Whoever sets the camera by numbers expects it to look at the middle.
                            .keeps_subject = !job.eye_m && !job.photo.zoom && !job.look,
                            .rig = rig_for_photo(job.layout)};
  ORIEL_TRY(const Shot shot, plan_shot(camera_of(*source), source->inverse_depth, options));

  const auto prepare = [source, shot, layout, &job, &monitor]() -> Result<DrawPhase> {
    const auto layers = std::make_shared<PhotoLayers>();
    ORIEL_TRY(*layers, make_photo_layers(*source, shot.coverage, job.photo.layers, job.backend,
                                         job.source.models, monitor));
    ORIEL_CHECK(write_debug_pictures(job, *layers->scene, *source, monitor));
    return composed(layout, [layers, shot, &job](double phase, const Tile& tile, ImageView<Rgba8> target) {
      const auto view_at = [&](float frames) {
        View view = shot.view(phase + frames / (shot.duration_s * job.video.fps), tile.side);
        view.lens = resized(view.lens, shot.frame, target.size());
        return view;
      };
      if (tile.depth) return layers->renderer->render_depth(view_at(0), target);
      const Effects effects = job.keys.effects_at(phase * shot.duration_s, job.effects);
      return layers->renderer->render(exposure_of(view_at, effects, target.size(), shot.depth), target);
    });
  };
  return Take{.frame = layout.frame,
              .duration_s = shot.duration_s,
              .moves = shot.motion || job.keys.end_s() > 0,
              .prepare = prepare};
}

}  // namespace oriel
