#include "pipeline/take.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "core/formatted.hpp"
#include "core/limits.hpp"
#include "core/staged_file.hpp"
#include "io/image/still.hpp"
#include "pipeline/footage_layers.hpp"
#include "prepare/debug_pictures.hpp"
#include "view/compose.hpp"

namespace oriel {

std::optional<MotionOptions> motion_of(const RenderJob& job) {
  // Only a moment of a clip has any motion to blur.
  const bool from_clip = is_clip(job) || job.time_s || job.effects.motion_blur > 0;
  if (!job.motion && (!from_clip || job.eye_m || !job.keys.curves.empty())) return std::nullopt;
  return MotionOptions{.motion = job.motion.value_or(Motion::sway),
                       .intensity = job.intensity,
                       .style = job.style,
                       .duration_s = static_cast<float>(asked_duration_s(job).value_or(default_duration_s))};
}

std::optional<double> asked_duration_s(const RenderJob& job) {
  if (job.duration_s) return job.duration_s;
  // One frame more shows the end of a path. That of a loop is its start.
  const double frame_s = 1 / job.video.fps;
  if (job.path) return job.path->duration_s + frame_s;
  if (job.keys.end_s() > 0) return job.keys.end_s() + (job.keys.closes() ? 0 : frame_s);
  return std::nullopt;
}

bool has_depth_effects(const RenderJob& job) {
  return std::ranges::any_of(job.keys.telling_times_s(), [&](double time_s) {
    return job.keys.effects_at(time_s, job.effects).needs_depth();
  });
}

Result<Layout> layout_of(const RenderJob& job, Size natural) {
  ORIEL_TRY(Layout layout, plan_layout(job.layout, job.size, natural, is_clip(job)));
  ORIEL_CHECK(check_frame(layout.frame, job.output));
  ORIEL_CHECK(check_frame(layout.view, job.output));
  return layout;
}

DrawPhase composed(const Layout& layout,
                   std::function<Result<>(double phase, const Tile& tile, ImageView<Rgba8> target)> draw) {
  return [compositor = std::make_shared<Compositor>(layout), draw_view = std::move(draw)](
             double phase, ImageView<Rgba8> frame) {
    return compositor->compose(std::bind_front(std::cref(draw_view), phase), frame);
  };
}

DrawPhase filmed(const RenderJob& job, const Layout& layout, double duration_s, Film film,
                 std::function<Result<>(double phase, float side, ImageView<Rgba8> picture)> draw) {
  return composed(
      layout, [&job, duration_s, draw_view = std::move(draw), reel = std::make_shared<Film>(std::move(film))](
                  double phase, const Tile& tile, ImageView<Rgba8> target) {
        constexpr float samples_a_frame = 12;
        const Effects effects = job.keys.effects_at(phase * duration_s, job.effects);
        const int count = std::clamp(static_cast<int>(std::ceil(samples_a_frame * effects.motion_blur)), 1,
                                     max_shutter_samples);
        const auto draw_sample = [&](int index, ImageView<Rgba8> picture) {
          return draw_view(phase + shutter_offset(effects, index, count) / (duration_s * job.video.fps),
                           tile.side, picture);
        };
        return reel->expose(effects, 0, count, draw_sample, target);
      });
}

Result<> check_frame(Size frame, const Path& output) {
  if (std::max(frame.width, frame.height) <= limits::output_side_px && frame.area() <= limits::output_area_px)
    return {};
  return fail(Errc::too_large, "{}: {}x{} is past the limit of {} px a side and {} MP; give a smaller --size",
              utf8(output), frame.width, frame.height, limits::output_side_px,
              limits::output_area_px / 1'000'000);
}

Result<Source> open_photo_of(const RenderJob& job, const Monitor& monitor) {
  if (job.photo.layers.render.method != Method::layers &&
      (has_depth_effects(job) || job.layout.arrangement == Arrangement::colour_and_depth))
    return fail(Errc::bad_option,
                "--defocus, --fog and --rgbd need the depth that only --method layers draws");
  return job.footage != nullptr ? stand_in_for(*job.footage) : open_source(job.input, job.source, monitor);
}

Result<> write_debug_pictures(const RenderJob& job, const LayeredImage& scene, const Monitor& monitor) {
  if (!job.debug_layers) return {};
  for (const auto& [name, picture] : debug_pictures(scene)) {
    const Path path = Path(job.output).replace_extension(name + ".png");
    ORIEL_TRY(StagedFile file, StagedFile::create(path));
    ORIEL_CHECK(write_still(file, picture));
    ORIEL_CHECK(file.commit());
    monitor.note(formatted("wrote {}", utf8(path)));
  }
  return {};
}

}  // namespace oriel
