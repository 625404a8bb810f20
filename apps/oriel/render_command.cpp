#include <memory>

#include "commands.hpp"
#include "effect_options.hpp"
#include "layout_options.hpp"
#include "model_options.hpp"
#include "motion_options.hpp"
#include "number_lists.hpp"
#include "options.hpp"
#include "output_options.hpp"
#include "panorama_options.hpp"
#include "pipeline/render_job.hpp"
#include "track/profile.hpp"
#include "window_options.hpp"

namespace oriel::cli {
namespace {

void add_camera_options(CLI::App& command, RenderJob& job) {
  command.option_defaults()->group("Camera");
  add_eye_option(command, job.eye_m, "One exact viewpoint in metres: right, up and back");
  add_parsed(command, "--look", "YAW,PITCH[,ROLL]", "Degrees to the right, up and clockwise",
             [&](const std::string& text) {
               const std::vector v = numbers_in<float>(text, ',', 2, 3);
               if (!v.empty())
                 job.look = Look{.yaw_deg = v[0], .pitch_deg = v[1], .roll_deg = v.size() > 2 ? v[2] : 0};
               return !v.empty();
             });
}

void add_window_options(CLI::App& command, RenderJob& job) {
  command.option_defaults()->group("Window");
  add_screen_option(command, job.screen_m,
                    "Look through a screen of this size in metres; --eye counts from its centre");
  command
      .add_option("--viewing-distance", job.photo.viewing_distance_m, "Where the eye rests (default: 0.55)")
      ->type_name("METRES")
      ->check(between(viewing_distance_bounds_m.least, viewing_distance_bounds_m.most));
}

void add_output_options(CLI::App& command, RenderJob& job) {
  command.option_defaults()->group("Output");
  add_size_option(command, job.size, "The picture covers it (default: its own; video at most 1920 long)");
  add_video_options(command, job.video);
  add_backend_option(command, job.backend);
}

}  // namespace

Run add_render_command(CLI::App& command) {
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
  add_window_options(command, *job);
  add_effect_options(command, job->effects);
  add_output_options(command, *job);
  add_layout_options(command, *job);
  return [job, batch, &command](const Monitor& monitor) {
    job->in_window =
        job->screen_m || job->path || job->photo.strength || command.count("--viewing-distance") > 0;
    return render_inputs(command, *batch, *job, monitor);
  };
}

}  // namespace oriel::cli
