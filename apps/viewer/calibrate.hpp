#pragma once

#include "core/path.hpp"
#include "live/pose_source.hpp"
#include "oriel/monitor.hpp"

namespace oriel::viewer {

/// Guides the user through measuring the screen and the webcam, starting from the options' profile, and saves
/// the result to `output`. Fails with Errc::cancelled, and saves nothing, if they leave before the end.
/// `display` is as `--monitor` names it.
[[nodiscard]] Result<> calibrate(const PoseInput& options, const std::string& display, const Path& output,
                                 const Monitor& monitor);

}  // namespace oriel::viewer
