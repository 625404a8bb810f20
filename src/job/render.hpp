#pragma once

#include "oriel/jobs.hpp"
#include "output/job_files.hpp"

namespace oriel {

/// All that `run` would read and write for one of the job's inputs.
[[nodiscard]] JobFiles files_of(const Job& job, const Path& input, const Path& output,
                                const Context& context);

}  // namespace oriel
