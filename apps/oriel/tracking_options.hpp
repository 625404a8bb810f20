#pragma once

#include <CLI/App.hpp>

#include <functional>
#include <string>
#include <vector>

#include "core/path.hpp"
#include "pipeline/pose_source.hpp"

namespace oriel::cli {

/// What the command line said. The options must outlive parsing, as they are bound to this.
struct TrackingArguments {
  std::string input;  ///< Each command binds its own option or argument to this.
  std::string send_to;
  Path profile_file;
  std::vector<std::function<void(Profile&)>> overrides;
};

/// Help for whatever sets `input`.
inline constexpr const char* tracking_input_help =
    "A camera's number or device, a video, a trace (.csv), or opentrack[:[HOST:]PORT]";

/// --viewer-eye and --eye-offset, which are all that a recorded trace needs.
void add_viewer_eye_options(CLI::App& command, TrackingArguments& arguments);

/// --profile, --ipd, the --camera options and --opentrack-out: all that finding both eyes needs.
void add_camera_tracking_options(CLI::App& command, TrackingArguments& arguments);

/// Both of the above. They mean the same in every command.
void add_tracking_options(CLI::App& command, TrackingArguments& arguments);

/// Loads the profile, and lays the options over it.
[[nodiscard]] Result<TrackingOptions> resolve_tracking(const TrackingArguments& arguments);

}  // namespace oriel::cli
