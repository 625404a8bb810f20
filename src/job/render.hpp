#pragma once

#include "oriel/jobs.hpp"
#include "output/job_files.hpp"

namespace oriel {

/// All that `run` would read and write for one of the job's inputs.
[[nodiscard]] JobFiles files_of(const Job& job, const Path& input, const Path& output,
                                const Context& context);

// What a sequence shares with one input.

/// The name that the output gets, which differs for a quilt.
[[nodiscard]] Path tagged_output(const Job& job, const Path& named, const Monitor& monitor);

/// What `--debug layers` may write beside an output.
[[nodiscard]] std::vector<Path> debug_picture_names(const Path& output);
[[nodiscard]] Result<> write_debug_pictures(const Scene& scene, const Path& output, const Monitor& monitor);

/// `show.3.mp4` for the third shot of `show.mp4`, to name those after.
[[nodiscard]] Path name_for_shot(const Path& output, std::size_t index);

}  // namespace oriel
