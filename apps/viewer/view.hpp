#pragma once

#include <optional>

#include "logic/loader.hpp"
#include "logic/settings.hpp"
#include "pipeline/pose_source.hpp"

namespace oriel::viewer {

struct ViewJob {
  SceneRequest scene;
  Settings settings;  ///< To start with. The profile is here.
  /// With none, the mouse and the keys have the viewpoint. Its profile is not used.
  std::optional<TrackingOptions> tracking;
  Path profile_file;  ///< Where the panel saves to. Default: the user's own.
  std::optional<Size> size;
  bool full_screen = false;
  std::optional<double> most_fps;  ///< Default: the display's rate.
};

/// Runs the live window until it is closed or the monitor cancels. After the first scene has loaded, only a
/// failure of the window itself ends it.
[[nodiscard]] Result<> view(const ViewJob& job, const Monitor& monitor);

}  // namespace oriel::viewer
