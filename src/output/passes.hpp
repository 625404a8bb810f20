#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "engine/sink.hpp"
#include "engine/source.hpp"

// Where a render's depth and matte go: into an EXR's channels, or else into files beside the colour's.

namespace oriel {

/// Those beside `file`: `clip.mp4` gets `clip_depth.mp4` and `clip_matte.mp4`.
[[nodiscard]] std::vector<Path> pass_files(const Path& file, const Passes& passes);

/// Opens a sink for the colour or, if it `is_pass`, for greys.
using OpenSink = std::function<Result<std::unique_ptr<Sink>>(const Path& file, bool is_pass)>;

/// A sink for the plan's colour and any passes. The monitor must outlive it.
[[nodiscard]] Result<std::unique_ptr<Sink>> open_with_passes(const ScenePlan& plan, const Path& file,
                                                             const OpenSink& open, const Monitor& monitor);

}  // namespace oriel
