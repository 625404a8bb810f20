#pragma once

#include "engine/scene.hpp"
#include "oriel/video_writer.hpp"

// From an output's name to its sink, and to the times of the frames that it takes.

namespace oriel {

/// Whether the name is a clip's, and else it is a still's. A .webp moves unless it `has_time`.
[[nodiscard]] Result<bool> is_clip_name(const Path& file, bool has_time);

/// The plan's pixels as this output will hold them. What `keep` found gives way to the format, but what was
/// asked for by name is refused if it would be lost.
[[nodiscard]] Result<PixelFormat> pixels_for(const ScenePlan& plan, const Path& file, bool is_clip,
                                             VideoOptions options, const Monitor& monitor);

struct Output {
  std::unique_ptr<Sink> sink;
  FrameTimes times;
};

// The monitor must outlive what these give.
/// The plan sets the size, the length, the pixels and the tags. A video's own timing and sound are kept,
/// unless the options set them.
[[nodiscard]] Result<Output> open_clip_output(const ScenePlan& plan, const Path& file, VideoOptions options,
                                              const Monitor& monitor);
/// Of the options only the rate counts, for motion blur.
[[nodiscard]] Result<Output> open_still_output(const ScenePlan& plan, const Path& file,
                                               const VideoOptions& options, const Monitor& monitor);

}  // namespace oriel
