#pragma once

#include "options.hpp"
#include "pipeline/batch.hpp"
#include "pipeline/render_job.hpp"

namespace oriel::cli {

/// Rate, codec, quality and sound.
void add_video_options(CLI::App& command, VideoOptions& video);

/// The inputs, -o and --force.
void add_batch_options(CLI::App& command, Batch& batch);

/// Runs `job` on the one input, or on each of a batch.
[[nodiscard]] Result<> render_inputs(const CLI::App& command, Batch batch, RenderJob job,
                                     const Monitor& monitor);

}  // namespace oriel::cli
