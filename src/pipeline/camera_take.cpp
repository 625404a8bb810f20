#include <algorithm>
#include <memory>

#include "photo/scene.hpp"
#include "pipeline/margins.hpp"
#include "pipeline/take.hpp"

namespace oriel {
namespace {

bool is_plain(const RenderJob& job, const Layout& layout) {
  const auto has_no_effect = [&](double time_s) {
    return job.keys.effects_at(time_s, job.effects) == Effects();
  };
  return is_clip(job) && job.layout.arrangement == Arrangement::single && layout.picture == layout.frame &&
         has_no_effect(0) && std::ranges::all_of(job.keys.telling_times_s(), has_no_effect);
}

}  // namespace

Result<Take> camera_take(const RenderJob& job, const Monitor& monitor) {
  const auto source = std::make_shared<Source>();
  ORIEL_TRY(*source, open_photo_of(job, monitor));
  const Photo photo = take_photo(*source, job.source.models);
  ORIEL_TRY(const Layout layout, layout_of(with_bars_kept(job, source->picture), photo.size()));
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
                            .rig = rig_for_photo(job.layout),
                            .supersample = job.effects.supersample};
  ORIEL_TRY(const Shot shot, plan_shot(photo, options, monitor));

  const auto plain = is_plain(job, layout) ? std::make_shared<PlainViews>() : nullptr;
  const auto prepare_scene = [source, photo, shot, layout, plain, &job, &monitor]() -> Result<DrawPhase> {
    ORIEL_TRY(Scene prepared, prepare(photo, shot, job.effects, job.photo.layers, job.backend, monitor));
    const auto scene = std::make_shared<Scene>(std::move(prepared));
    ORIEL_CHECK(write_debug_pictures(job, *scene->impl().layers.scene, monitor));
    if (plain)
      *plain = {.renderer = {scene, scene->impl().layers.renderer.get()},
                .view_at = [shot](double phase) { return shot.view(phase, 0); }};
    return composed(layout, [scene, &job](double phase, const Tile& tile, ImageView<Rgba8> target) {
      return scene->impl().draw(phase, job.video.fps, tile, target);
    });
  };
  return Take{.frame = layout.frame,
              .duration_s = shot.duration_s,
              .moves = shot.motion || job.keys.end_s() > 0,
              .prepare = prepare_scene,
              .plain = plain};
}

}  // namespace oriel
