#pragma once

#include "engine/scene.hpp"
#include "oriel/video_writer.hpp"

// From an output's name to its sink, and to the times of the frames that it takes.

namespace oriel {

/// Whether the name is a clip's, and else it is a still's. A .webp moves unless it `has_time`.
[[nodiscard]] Result<bool> is_clip_name(const Path& file, bool has_time);

struct Output {
  std::unique_ptr<Sink> sink;
  FrameTimes times;
};

// The monitor must outlive what these give.
/// The plan sets the size, the length and the tags. A video's own timing and sound are kept, unless the
/// options set them.
[[nodiscard]] Result<Output> open_clip_output(const ScenePlan& plan, const Path& file, VideoOptions options,
                                              const Monitor& monitor);
/// Of the options only the rate counts, for motion blur.
[[nodiscard]] Result<Output> open_still_output(const ScenePlan& plan, const Path& file,
                                               const VideoOptions& options, const Monitor& monitor);

}  // namespace oriel
