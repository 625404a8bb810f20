#include <memory>

#include "commands.hpp"
#include "options.hpp"
#include "pipeline/track_job.hpp"
#include "tracking_options.hpp"

namespace oriel::cli {

Run add_track_command(CLI::App& command) {
  const auto arguments = std::make_shared<TrackingArguments>();
  const auto job = std::make_shared<TrackJob>();
  command.add_option("input", arguments->input, tracking_input_help)
      ->required()
      ->type_name("CAMERA|FILE")
      ->check(not_empty);
  command.add_option("-o,--output", job->output, "A .csv with a row for each frame")
      ->type_name("FILE")
      ->check(not_empty);
  command
      .add_option("--duration", job->duration_s, "Stop after this long (default: at the end, or on Ctrl-C)")
      ->type_name("SECONDS")
      ->check(between(0.001, 1e9));
  add_camera_tracking_options(command, *arguments);
  return [arguments, job](const Monitor& monitor) -> Result<> {
    ORIEL_TRY(job->tracking, resolve_tracking(*arguments));
    job->profile_file = arguments->profile_file;
    return run_track_job(*job, monitor);
  };
}

}  // namespace oriel::cli
