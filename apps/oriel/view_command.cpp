#include <memory>

#include "commands.hpp"
#include "core/limits.hpp"
#include "model_options.hpp"
#include "options.hpp"
#include "panorama_options.hpp"
#include "tracking_options.hpp"
#include "view.hpp"
#include "window_options.hpp"

namespace oriel::cli {
namespace {

struct ViewArguments {
  viewer::ViewJob job;
  TrackingArguments tracking;
};

void add_viewer_options(CLI::App& command, ViewArguments& arguments) {
  using viewer::Sight;
  using viewer::Stereo;
  viewer::ViewJob& job = arguments.job;
  command.option_defaults()->group("Window");
  command.add_flag("--full-screen", job.full_screen, "Fill the monitor");
  add_size_option(command, job.size, "The window's size (default: most of the monitor)");
  add_screen_options(command, arguments.tracking);
  add_choice<Sight>(command, "--show", job.settings.sight,
                    {{"illusion", Sight::illusion}, {"camera", Sight::camera}, {"world", Sight::world}},
                    "Which view to start in");
  add_choice<Stereo>(
      command, "--stereo", job.settings.stereo,
      {{"off", Stereo::off}, {"anaglyph", Stereo::anaglyph}, {"sequential", Stereo::sequential}},
      "For red-cyan or shutter glasses");
  command.add_flag("--follow-light", job.settings.follow_light, "Light a model as the viewer's face is lit");
  command.add_flag("--timing", job.settings.show_timing, "Show frame time and latency");
  command.add_option("--fps", job.most_fps, "The most frames a second (default: the display's)")
      ->check(between(1, 1000));
  command
      .add_option("--render-scale", job.settings.render_scale,
                  "Draw at this share of the window's resolution (default: what keeps up)")
      ->check(between(0.1, 2));
  add_backend_option(command, job.scene.backend);
}

Result<> run_view(const CLI::App& command, ViewArguments& arguments, const Monitor& monitor) {
  viewer::ViewJob& job = arguments.job;
  warn_of_idle_options(command, job.scene.input, monitor);
  if (job.size && std::max(job.size->width, job.size->height) > limits::window_side_px)
    return fail(Errc::bad_option, "a window is at most {} px a side; give a smaller --size",
                limits::window_side_px);
  ORIEL_TRY(const TrackingOptions tracking, resolve_tracking(arguments.tracking));
  if (tracking.input != "mouse") job.tracking = tracking;
  job.settings.profile = tracking.profile;
  job.profile_file = arguments.tracking.profile_file;
  job.scene.photo.viewing_distance_m = tracking.profile.viewing_distance_m;
  return viewer::view(job, monitor);
}

}  // namespace

Run add_view_command(CLI::App& command) {
  const auto arguments = std::make_shared<ViewArguments>();
  viewer::SceneRequest& scene = arguments->job.scene;
  scene.input = builtin_names().front();
  command
      .add_option("input", scene.input,
                  "A photo, a panorama, a 3D model, builtin:box (default), builtin:void or builtin:watcher")
      ->type_name("FILE");
  command.add_option("--track", arguments->tracking.input, std::string(tracking_input_help) + "; or mouse")
      ->type_name("SOURCE");
  add_viewer_options(command, *arguments);
  add_tracking_options(command, arguments->tracking);
  add_source_options(command, scene.source);
  add_photo_options(command, scene.photo);
  add_panorama_options(command, scene.panorama, /*to_file=*/false);
  add_model_options(command, scene.model);
  return [arguments, &command](const Monitor& monitor) { return run_view(command, *arguments, monitor); };
}

}  // namespace oriel::cli
