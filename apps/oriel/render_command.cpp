#include <memory>

#include "commands.hpp"
#include "core/formatted.hpp"
#include "effect_options.hpp"
#include "layout_options.hpp"
#include "model_options.hpp"
#include "motion_options.hpp"
#include "options.hpp"
#include "output_options.hpp"
#include "panorama_options.hpp"
#include "pipeline/keyframe_file.hpp"
#include "pipeline/render_job.hpp"
#include "pipeline/tracking_files.hpp"
#include "window_options.hpp"

namespace oriel::cli {
namespace {

void add_camera_options(CLI::App& command, RenderJob& job) {
  command.option_defaults()->group("Camera");
  add_eye_option(command, job.eye_m, "One exact viewpoint in metres: right, up and back");
  add_look_option(command, job.look);
}

void add_window_options(CLI::App& command, TrackingArguments& viewer) {
  command.option_defaults()->group("Window");
  add_screen_options(command, viewer,
                     "Look through a screen of this size in metres; --eye counts from its centre");
  command.add_option("--path", viewer.input, "Keyframes as TOML or CSV, or a trace from `oriel track`")
      ->type_name("FILE")
      ->group("Motion")
      ->check(not_empty);
  add_viewer_eye_options(command, viewer);
}

/// The saved profile is left out, so that a command gives the same frames on every machine.
Result<> take_window_options(const CLI::App& command, const TrackingArguments& viewer, RenderJob& job,
                             const Monitor& monitor) {
  Profile profile;
  for (const auto& change : viewer.overrides) change(profile);
  job.screen_m = profile.screen_m;
  job.photo.viewing_distance_m = profile.viewing_distance_m;
  job.in_window = job.screen_m || job.photo.strength || command.count("--viewing-distance") > 0;
  const Path& file = job.path_file;
  if (file.empty() || !holds_trace(file)) {
    for (const char* name : {"--viewer-eye", "--eye-offset"})
      if (command.count(name) > 0)
        monitor.warn(formatted("{} has no effect without a trace for --path", name));
    return file.empty() ? Result<>() : take_keyframes(command, file, job, monitor);
  }
  for (const char* name : {"--eye", "--motion", "--intensity"})
    if (command.count(name) > 0)
      return fail(Errc::bad_option, "{}: is a trace, which moves the eye itself; leave out {}", utf8(file),
                  name);
  job.in_window = true;
  ORIEL_TRY(const std::vector<Pose> poses, read_trace(file));
  const auto trace = std::make_shared<const TracePath>(poses, profile);
  job.path = {.eye_at = [trace](double time_s) { return trace->at(time_s).eye_m; },
              .duration_s = trace->duration_s()};
  return {};
}

void add_output_options(CLI::App& command, RenderJob& job) {
  command.option_defaults()->group("Output");
  add_size_option(command, job.size, "The picture covers it (default: its own; video at most 1920 long)");
  add_video_options(command, job.video);
  add_backend_option(command, job.backend);
}

using UseOptions =
    std::function<Result<>(const Batch&, RenderJob&, const TrackingArguments&, const Monitor&)>;

Run add_render_options(CLI::App& command, const UseOptions& use) {
  const auto job = std::make_shared<RenderJob>();
  const auto batch = std::make_shared<Batch>();
  add_batch_options(command, *batch);
  add_source_options(command, job->source);
  add_photo_options(command, job->photo);
  add_choice<bool>(command, "--debug", job->debug_layers, {{"layers", true}},
                   "Also write the edges, matte and hidden layers as pictures");
  add_model_options(command, job->model);
  add_motion_options(command, *job);
  add_camera_options(command, *job);
  add_panorama_options(command, job->panorama, /*to_file=*/true);
  const auto viewer = std::make_shared<TrackingArguments>();
  add_window_options(command, *viewer);
  add_effect_options(command, job->effects);
  add_output_options(command, *job);
  add_layout_options(command, *job);
  return [job, batch, viewer, use](const Monitor& monitor) {
    job->path_file = std::u8string(viewer->input.begin(), viewer->input.end());
    return use(*batch, *job, *viewer, monitor);
  };
}

}  // namespace

Run add_render_command(CLI::App& command) {
  return add_render_options(command,
                            [&command](const Batch& batch, RenderJob& job, const TrackingArguments& viewer,
                                       const Monitor& monitor) -> Result<> {
                              ORIEL_CHECK(take_window_options(command, viewer, job, monitor));
                              return render_inputs(command, batch, job, monitor);
                            });
}

Run add_render_survey(CLI::App& command, JobFiles& files) {
  return add_render_options(
      command, [&files](const Batch& batch, RenderJob& job, const TrackingArguments&, const Monitor&) {
        job.input = batch.inputs.front();
        job.output = batch.output;
        files = files_of(job);
        return Result<>();
      });
}

}  // namespace oriel::cli
