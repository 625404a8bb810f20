#pragma once

#include "live/pose_source.hpp"
#include "oriel/jobs.hpp"

// What a job says of the viewer, and of recorded viewpoints.

namespace oriel {

[[nodiscard]] Profile with_options(Profile profile, const Job& job);

/// The saved profile, with the job's options laid over it.
[[nodiscard]] Result<PoseInput> pose_input_of(const Job& job);

/// The job with the keyframes or the trace that its `path` names, if any, read into its scene. Its own
/// options take the place of those that keyframes bring.
[[nodiscard]] Result<Job> with_path_read(Job job);

}  // namespace oriel
