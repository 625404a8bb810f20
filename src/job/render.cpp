#include "job/render.hpp"

#include <algorithm>

#include "core/formatted.hpp"
#include "job/batch.hpp"
#include "job/keyframe_file.hpp"
#include "job/options.hpp"
#include "job/viewpoints.hpp"
#include "output/output.hpp"
#include "output/passes.hpp"
#include "output/stereo_photo.hpp"
#include "prepare/debug_pictures.hpp"
#include "source/registry.hpp"

namespace oriel {
namespace {

/// `clip.mp4` gets `clip.edges.png` and so on.
Path debug_picture_name(const Path& output, const std::string& name) {
  return Path(output).replace_extension(name + ".png");
}

Result<> write_debug_pictures(const LayeredImage& layers, const Path& output, const Monitor& monitor) {
  for (const auto& [name, picture] : debug_pictures(layers)) {
    ORIEL_CHECK(save(picture, debug_picture_name(output, name)));
    monitor.note(formatted("wrote {}", utf8(debug_picture_name(output, name))));
  }
  return {};
}

/// One input to one file, which appears whole or not at all.
Result<> render_one(Job job, const Path& input, const Path& named, const std::optional<Context>& shared,
                    const Monitor& monitor) {
  SceneOptions& options = job.scene;
  const Path file = with_quilt_tag(named, options.layout, options.size);
  if (file != named)
    monitor.note(formatted("the quilt is called {}, which tells a display its grid", utf8(file)));
  ORIEL_TRY(const bool is_clip, is_clip_name(file, options.time_s.has_value()));
  ORIEL_CHECK(check_stereo_photo_name(file, options.layout.arrangement));
  options.still = !is_clip;
  job.load.until_s = is_clip ? options.duration_s : options.time_s.value_or(0);
  const Context context = shared.value_or(Context());
  ORIEL_CHECK(check_spares_inputs(files_of(job, input, file, context), context));

  // Unless the context is shared, a depth network is let go before the layers take their memory.
  ORIEL_TRY(const Source source, open_source(input, job.load, shared.value_or(Context()), monitor));
  ORIEL_CHECK(check_use(job, command::render, source.impl().info, monitor));
  ORIEL_TRY(ScenePlan plan, plan_scene(source, options, context, monitor));
  ORIEL_TRY(plan.pixels, pixels_for(plan, file, is_clip, job.video, monitor));
  // An output that cannot be written is found before the slow work.
  ORIEL_TRY(const Output output, (is_clip ? open_clip_output(plan, file, job.video, monitor)
                                          : open_still_output(plan, file, job.video, monitor)));
  {
    ORIEL_TRY(const Scene scene, prepare_scene(source, plan, context, monitor));
    const Drawable& drawable = *scene.impl().drawable;
    if (is_clip && !plan.path.moves && !drawable.animated)
      monitor.warn(formatted("{} alone is one viewpoint, so the clip will not move; add --motion",
                             options.keys.empty() ? "--eye" : "a key at time 0"));
    if (job.debug_layers && plan.source.traits.layers && drawable.layers() != nullptr)
      ORIEL_CHECK(write_debug_pictures(*drawable.layers(), file, monitor));
    ORIEL_CHECK(play(scene, output.times, *output.sink, monitor));
  }
  // The scene is gone by now, so a large still is encoded in the memory that it took.
  return output.sink->finish();
}

/// Of the outputs in a folder.
std::string batch_extension(const Job& job) {
  const SceneOptions& scene = job.scene;
  if (scene.layout.arrangement == Arrangement::spatial) return ".heic";
  const bool stands_still = scene.eye_m && !scene.motion && !scene.panorama.sweep_deg &&
                            std::ranges::none_of(job.inputs, is_video_name);
  const bool is_prores = job.video.codec == CodecId::prores || job.video.codec == CodecId::prores_4444 ||
                         (scene.colour.alpha && !job.video.codec);
  const char* const clip = is_prores ? ".mov" : scene.colour.alpha ? ".webm" : ".mp4";
  const std::string extension = scene.time_s || stands_still ? ".png" : clip;
  // A rerun looks for a quilt under the name that it gets.
  return utf8(with_quilt_tag("_" + extension, scene.layout, scene.size)).substr(1);
}

Result<> render_batch(const Job& job, Batch batch, const Monitor& monitor) {
  const Context& context = batch.context;
  batch.extension = batch_extension(job);
  if (utf8(batch.output).contains("{name}"))
    batch.output = with_quilt_tag(batch.output, job.scene.layout, job.scene.size);
  batch.settings = {ORIEL_VERSION, format_keyframes({.curves = job.scene.keys})};
  for (const auto& [name, text] : given_options(job, command::render))
    if (name != "force") batch.settings.push_back(formatted("{}={}", name, text));
  return run_batch(
      batch, [&](const Path& input, const Path& output) { return files_of(job, input, output, context); },
      [&](const Path& input, const Path& output) { return render_one(job, input, output, context, monitor); },
      monitor);
}

}  // namespace

JobFiles files_of(const Job& job, const Path& input, const Path& output, const Context& context) {
  const Path file = with_quilt_tag(output, job.scene.layout, job.scene.size);
  JobFiles files{.reads = files_read_for(input, job.load, context), .writes = {file}};
  files.writes.append_range(pass_files(file, job.scene.passes));
  if (!job.path.empty()) files.reads.push_back(job.path);
  for (const Overlay& overlay : job.scene.overlays)
    if (!overlay.picture.empty()) files.reads.push_back(overlay.picture);
  if (job.video.sound) files.reads.push_back(job.video.sound->file);
  if (job.debug_layers) {
    std::vector<std::string> pictures{"edges", "depth", "matte"};
    for (int layer = 1; layer < max_layers; ++layer) pictures.push_back(formatted("hidden{}", layer));
    for (const std::string& name : pictures) files.writes.push_back(debug_picture_name(file, name));
  }
  return files;
}

Result<> run(const Job& job, const Monitor& monitor, const std::optional<Context>& context) {
  if (job.inputs.empty()) return fail(Errc::bad_option, "the job has no input");
  ORIEL_CHECK(check_options(job, command::render));
  ORIEL_TRY(const Job whole, with_path_read(job));
  const Batch batch{
      .inputs = job.inputs, .output = job.output, .force = job.force, .context = context.value_or(Context())};
  if (is_batch(batch)) return render_batch(whole, batch, monitor);
  if (job.force) monitor.warn("--force has no effect on one input, whose output is always replaced");
  return render_one(whole, job.inputs.front(), job.output, context, monitor);
}

Result<> render_file(const Path& input, const Path& output, const std::vector<std::string>& options,
                     const Monitor& monitor) {
  ORIEL_TRY(const Job job, with_words({.inputs = {input}, .output = output}, command::render, options));
  return run(job, monitor);
}

}  // namespace oriel
