#pragma once

#include "core/path.hpp"
#include "oriel/monitor.hpp"
#include "pipeline/pose_source.hpp"

namespace oriel::viewer {

/// Guides the user through measuring the screen and the webcam, starting from the options' profile, and saves
/// the result to `output`. Fails with Errc::cancelled, and saves nothing, if they leave before the end.
[[nodiscard]] Result<> calibrate(const TrackingOptions& options, const Path& output, const Monitor& monitor);

}  // namespace oriel::viewer
