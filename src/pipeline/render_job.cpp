#include "pipeline/render_job.hpp"

#include <algorithm>
#include <cmath>
#include <future>
#include <utility>

#include "core/limits.hpp"
#include "core/staged_file.hpp"
#include "infer/inpainter.hpp"
#include "io/image/still.hpp"
#include "pipeline/clip.hpp"
#include "prepare/debug_pictures.hpp"

namespace oriel {
namespace {

Result<> check_frame(Size frame, const Path& output) {
  if (std::max(frame.width, frame.height) <= limits::output_side_px && frame.area() <= limits::output_area_px)
    return {};
  return fail(Errc::too_large, "{}: {}x{} is past the limit of {} px a side and {} MP; give a smaller --size",
              utf8(output), frame.width, frame.height, limits::output_side_px,
              limits::output_area_px / 1'000'000);
}

Result<Shot> plan(const RenderJob& job, const Source& source) {
  const bool video = is_video_path(job.output);
  const bool from_clip = video || job.time_s;
  ShotOptions options{.frame = job.size.value_or(default_frame(source.size, video)),
                      .eye_m = job.eye_m.value_or(vec3(0)),
                      .look = job.look,
                      .focus_m = job.focus_m,
                      .zoom = job.zoom};
  ORIEL_CHECK(check_frame(options.frame, job.output));
  if (job.motion || (from_clip && !job.eye_m))
    options.motion = {.motion = job.motion.value_or(Motion::sway), .intensity = job.intensity};
  const Lens lens = centred_lens(source.size, focal_length_px(source.size.width, source.fov_deg));
  return plan_shot({.size = source.size, .lens = lens}, source.inverse_depth, options);
}

Result<LayeredImage> prepare_for(const RenderJob& job, const Source& source, const Coverage& coverage,
                                 const Monitor& monitor) {
  PrepareOptions options{.shift_px_m = coverage.shift_px_m,
                         .margins = coverage.margins,
                         .layer_limit = job.render.method == Method::layers ? max_layers : 1,
                         .fill = job.render.show_holes ? Fill::holes : job.fill};
  std::optional<Inpainter> model;
  if (options.fill == Fill::learned) {
    static_assert(Inpainter::size == Size{inpaint_px, inpaint_px});
    ORIEL_TRY(model, Inpainter::open("lama", job.source.models, monitor));
    options.inpaint = [&](ImageView<const Rgba8> picture,
                          ImageView<const std::uint8_t> hole) -> Result<Image<Rgba8>> {
      if (monitor.cancelled())
        return fail(Errc::cancelled, "{}: stopped before it was written", utf8(job.output));
      return model->inpaint(picture, hole);
    };
  }
  ORIEL_TRY(const Image<Rgba8> colour, read_colour(source, coverage.scaled, coverage.crop));
  return prepare(covered_photo(colour, source.inverse_depth, coverage), options, monitor);
}

/// `clip.mp4` gets `clip.edges.png` and so on.
Result<> write_debug_pictures(const LayeredImage& scene, const Path& output, const Source& source,
                              const Monitor& monitor) {
  for (const auto& [name, picture] : debug_pictures(scene)) {
    const Path path = Path(output).replace_extension(name + ".png");
    ORIEL_CHECK(check_not_an_input(path, source));
    ORIEL_TRY(StagedFile file, StagedFile::create(path));
    ORIEL_CHECK(write_still(file, picture));
    ORIEL_CHECK(file.commit());
    monitor.note(std::format("wrote {}", utf8(path)));
  }
  return {};
}

/// Builds the scene and its renderer, and lends that to `use`.
Result<> with_renderer(const RenderJob& job, const Source& source, const Shot& shot, const Monitor& monitor,
                       const std::function<Result<>(Renderer&)>& use) {
  // A driver takes a good part of a second to load, most of it waiting.
  std::future<Result<Processor>> opening = std::async(std::launch::async, open_processor, job.backend);
  ORIEL_TRY(const LayeredImage scene, prepare_for(job, source, shot.coverage, monitor));
  ORIEL_TRY(const Processor processor, opening.get());
  ORIEL_TRY(const std::unique_ptr<Renderer> renderer, make_renderer(processor, scene, job.render));
  if (job.debug_layers) ORIEL_CHECK(write_debug_pictures(scene, job.output, source, monitor));
  return use(*renderer);
}

Result<> render_still(const RenderJob& job, const Source& source, const Shot& shot, const Monitor& monitor) {
  ORIEL_TRY(StagedFile file, StagedFile::create(job.output));
  Image<Rgba8> frame(shot.frame);
  const double phase = std::fmod(job.time_s.value_or(0) / job.duration_s, 1);
  ORIEL_CHECK(with_renderer(job, source, shot, monitor, [&](Renderer& renderer) {
    return renderer.render(shot.view(static_cast<float>(phase)), frame);
  }));
  ORIEL_CHECK(write_still(file, frame));
  if (monitor.cancelled())
    return fail(Errc::cancelled, "{}: stopped before it was written", utf8(job.output));
  return file.commit();
}

Result<> render_clip(const RenderJob& job, const Source& source, const Shot& shot, const Monitor& monitor) {
  if (!shot.motion) monitor.warn("--eye alone is one viewpoint, so the clip will not move; add --motion");
  VideoOptions options = job.video;
  options.size = shot.frame;
  ORIEL_TRY(VideoWriter writer, VideoWriter::open(job.output, options));
  const int count = std::max(1, static_cast<int>(std::lround(job.duration_s * options.fps)));
  return with_renderer(job, source, shot, monitor, [&](Renderer& renderer) {
    // The frame at phase 1 would repeat the first, and the loop would stutter.
    const auto draw = [&](int index, ImageView<Rgba8> frame) {
      return renderer.render(shot.view(static_cast<float>(static_cast<double>(index) / count)), frame);
    };
    return write_clip(std::move(writer), count, draw, monitor);
  });
}

}  // namespace

Result<> run(const RenderJob& job, const Monitor& monitor) {
  const bool video = is_video_path(job.output);
  if (!video && !is_still_name(job.output))
    return fail(Errc::bad_option, "{}: unknown kind of output; end the name in .png, .jpg, {}",
                utf8(job.output), video_extensions());
  if (video && job.time_s)
    return fail(Errc::bad_option, "{}: --time picks the moment of a still; end the name in .png or .jpg",
                utf8(job.output));
  if (job.size) ORIEL_CHECK(check_frame(*job.size, job.output));

  ORIEL_TRY(const Source source, open_source(job.input, job.source, monitor));
  ORIEL_CHECK(check_not_an_input(job.output, source));
  ORIEL_TRY(const Shot shot, plan(job, source));
  return video ? render_clip(job, source, shot, monitor) : render_still(job, source, shot, monitor);
}

}  // namespace oriel
