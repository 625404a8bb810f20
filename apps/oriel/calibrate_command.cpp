#include <memory>

#include "calibrate.hpp"
#include "commands.hpp"
#include "pipeline/tracking_files.hpp"
#include "tracking_options.hpp"
#include "window_options.hpp"

namespace oriel::cli {

Run add_calibrate_command(CLI::App& command) {
  const auto arguments = std::make_shared<TrackingArguments>();
  const auto output = std::make_shared<Path>();
  command.add_option("-o,--output", *output, "Where to save (default: --profile, or the user's own profile)")
      ->type_name("FILE");
  command.add_option("--track", arguments->input, "A camera's number or device, or a video")
      ->type_name("SOURCE");
  add_screen_options(command, *arguments);
  add_tracking_options(command, *arguments);
  return [arguments, output](const Monitor& monitor) -> Result<> {
    ORIEL_TRY(const TrackingOptions options, resolve_tracking(*arguments));
    if (output->empty())
      *output = arguments->profile_file.empty() ? default_profile_path() : arguments->profile_file;
    if (extension_of(*output) != ".toml")
      return fail(Errc::bad_option, "{}: a profile's name ends in .toml", utf8(*output));
    return viewer::calibrate(options, *output, monitor);
  };
}

}  // namespace oriel::cli
