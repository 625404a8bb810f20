#pragma once

#include <optional>

#include "core/path.hpp"
#include "oriel/monitor.hpp"
#include "pipeline/pose_source.hpp"

namespace oriel {

struct TrackJob {
  TrackingOptions tracking;
  Path profile_file;  ///< Where the profile was read, if it was named.
  Path output;        ///< Empty: poses are only sent.
  std::optional<double> duration_s;
};

/// Writes a trace. Cancelling is how a live input is ended, and keeps what was recorded; a recording that is
/// cancelled leaves no file. While poses are sent, a recording plays in real time.
[[nodiscard]] Result<> run_track_job(const TrackJob& job, const Monitor& monitor);

}  // namespace oriel
