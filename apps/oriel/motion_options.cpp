#include "motion_options.hpp"

#include "options.hpp"

namespace oriel::cli {

void add_motion_options(CLI::App& command, RenderJob& job) {
  command.option_defaults()->group("Motion");
  add_choice<Motion>(command, "--motion", job.motion,
                     {{"sway", Motion::sway},
                      {"vertical", Motion::vertical},
                      {"circle", Motion::circle},
                      {"zoom", Motion::zoom}},
                     "The camera's loop (default: sway)");
  command.add_option("--intensity", job.intensity, "The size of the motion (default: 1)")
      ->check(between(0, 10));
  command
      .add_option("--duration", job.duration_s,
                  "The length of the clip (default: 5, or to fit a path or an animation)")
      ->type_name("SECONDS")
      ->check(between(0.001, 86'400));
  command.add_option("--time", job.time_s, "Make a still of this moment of the clip")
      ->type_name("SECONDS")
      ->check(between(0, 86'400));
}

}  // namespace oriel::cli
