#include "job/render.hpp"

#include <algorithm>

#include "core/formatted.hpp"
#include "core/text_file.hpp"
#include "engine/sequence.hpp"
#include "io/input_file.hpp"
#include "job/batch.hpp"
#include "job/keyframe_file.hpp"
#include "job/options.hpp"
#include "job/project_files.hpp"
#include "job/sequence.hpp"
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

/// One input to one file, which appears whole or not at all.
Result<> render_one(Job job, const Path& input, const Path& named, const std::optional<Context>& shared,
                    const Monitor& monitor) {
  SceneOptions& options = job.scene;
  const Path file = tagged_output(job, named, monitor);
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
    if (job.debug_layers) ORIEL_CHECK(write_debug_pictures(scene, file, monitor));
    ORIEL_CHECK(play(scene, output.times, *output.sink, monitor));
  }
  // The scene is gone by now, so a large still is encoded in the memory that it took.
  return output.sink->finish();
}

Result<> render_resolved(const Project& project, const Path& output, const std::optional<Context>& shared,
                         const Monitor& monitor) {
  const Context context = shared.value_or(Context());
  ORIEL_TRY(const JobFiles files, files_of(project, output, context));
  ORIEL_CHECK(check_spares_inputs(files, context));
  ORIEL_CHECK(check_files_exist(project));
  if (is_sequence(project)) return render_sequence(project, output, context, serialised(monitor));
  const ProjectShot& shot = project.shots.front();
  const auto render_it = [&](const Job& job) { return render_one(job, shot.input, output, shared, monitor); };
  return placed(job_of_shot(project, shot).and_then(with_path_read).and_then(render_it), project, shot);
}

/// A job whose inputs make one project, which it renders, saves, or both.
Result<> run_as_project(const Job& job, const std::optional<Context>& context, const Monitor& monitor) {
  ORIEL_CHECK(check_spares_inputs({.reads = job.inputs, .writes = {job.output, job.save_project}}));
  ORIEL_TRY(const Project project, project_of(job, monitor));
  const Path& file = job.save_project;
  if (file.empty()) return render_resolved(project, job.output, context, monitor);

  ORIEL_TRY(const std::string text, text_to_save(project, file));
  // Running the same command again must not undo an evening of edits.
  if (const Result<std::string> earlier = read_bytes(file, text.size() + 1);
      earlier && *earlier != text && !job.force)
    return fail(Errc::io_failed,
                "{}: is there already, and differs; choose another name, or pass --force to replace it",
                utf8(file));
  ORIEL_TRY(StagedFile staged, StagedFile::create(file));
  ORIEL_CHECK(write_text(staged, text));
  ORIEL_CHECK(job.output.empty() ? check_files_exist(project)
                                 : render_resolved(project, job.output, context, monitor));
  return staged.commit();
}

Job with_input(Job job, const Path& input, const Path& output) {
  job.inputs = {input};
  job.output = output;
  return job;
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

Result<> render_batch(const Job& given, Batch batch, const Monitor& monitor) {
  ORIEL_TRY(const Job job, with_path_read(given));
  const Context& context = batch.context;
  batch.extension = batch_extension(job);
  if (utf8(batch.output).contains("{name}"))
    batch.output = with_quilt_tag(batch.output, job.scene.layout, job.scene.size);
  batch.settings = {ORIEL_VERSION, format_keyframes({.curves = job.scene.keys})};
  for (const auto& [name, text] : given_options(job, command::render))
    if (name != "force") batch.settings.push_back(formatted("{}={}", name, text));
  return run_batch(
      batch, [&](const Path& input, const Path& output) { return files_of(job, input, output, context); },
      [&](const Path& input, const Path& output) {
        return is_project_name(input) ? run_as_project(with_input(given, input, output), context, monitor)
                                      : render_one(job, input, output, context, monitor);
      },
      monitor);
}

}  // namespace

Path tagged_output(const Job& job, const Path& named, const Monitor& monitor) {
  Path file = with_quilt_tag(named, job.scene.layout, job.scene.size);
  if (file != named)
    monitor.note(formatted("the quilt is called {}, which tells a display its grid", utf8(file)));
  return file;
}

std::vector<Path> debug_picture_names(const Path& output) {
  std::vector<Path> names;
  for (const char* name : {"edges", "depth", "matte"}) names.push_back(debug_picture_name(output, name));
  for (int layer = 1; layer < max_layers; ++layer)
    names.push_back(debug_picture_name(output, formatted("hidden{}", layer)));
  return names;
}

Result<> write_debug_pictures(const Scene& scene, const Path& output, const Monitor& monitor) {
  const LayeredImage* const layers = scene.impl().drawable->layers();
  if (!scene.impl().plan.source.traits.layers || layers == nullptr) return {};
  for (const auto& [name, picture] : debug_pictures(*layers)) {
    ORIEL_CHECK(save(picture, debug_picture_name(output, name)));
    monitor.note(formatted("wrote {}", utf8(debug_picture_name(output, name))));
  }
  return {};
}

Path name_for_shot(const Path& output, std::size_t index) {
  return Path(output).replace_extension(formatted("{}{}", index + 1, utf8(output.extension())));
}

JobFiles files_of(const Job& job, const Path& input, const Path& output, const Context& context) {
  if (is_project_name(input))  // One that cannot be read is reported when it is run.
    return project_of(with_input(job, input, output), {})
        .and_then([&](const Project& project) { return files_of(project, output, context); })
        .value_or(JobFiles{.reads = {input}, .writes = {output}});
  const Path file = with_quilt_tag(output, job.scene.layout, job.scene.size);
  JobFiles files{.reads = files_read_for(input, job.load, context), .writes = {file}};
  files.writes.append_range(pass_files(file, job.scene.passes));
  if (!job.path.empty()) files.reads.push_back(job.path);
  for (const Overlay& overlay : job.scene.overlays)
    if (!overlay.picture.empty()) files.reads.push_back(overlay.picture);
  if (job.video.sound) files.reads.push_back(job.video.sound->file);
  if (job.debug_layers) files.writes.append_range(debug_picture_names(file));
  return files;
}

Result<> run(const Job& job, const Monitor& monitor, const std::optional<Context>& context) {
  if (job.inputs.empty()) return fail(Errc::bad_option, "the job has no input");
  ORIEL_CHECK(check_options(job, command::render));
  const Batch batch{
      .inputs = job.inputs, .output = job.output, .force = job.force, .context = context.value_or(Context())};
  const bool saves = !job.save_project.empty();
  if (is_batch(batch) && !job.sequence.joins) {
    if (!saves) return render_batch(job, batch, monitor);
    return fail(Errc::bad_option, "a project makes one clip; add --sequence, or save one for a single input");
  }
  if (job.force && !saves) monitor.warn("--force has no effect on one output, which is always replaced");
  if (job.sequence.joins || saves || is_project_name(job.inputs.front()))
    return run_as_project(job, context, monitor);
  ORIEL_TRY(const Job whole, with_path_read(job));
  return render_one(whole, job.inputs.front(), job.output, context, monitor);
}

Result<> render_project(const Project& project, const Path& output, const Monitor& monitor,
                        const std::optional<Context>& context) {
  ORIEL_TRY(const Project whole, resolved(project, monitor));
  return render_resolved(whole, output, context, monitor);
}

Result<> render_file(const Path& input, const Path& output, const std::vector<std::string>& options,
                     const Monitor& monitor) {
  ORIEL_TRY(const Job job, with_words({.inputs = {input}, .output = output}, command::render, options));
  return run(job, monitor);
}

}  // namespace oriel
