#pragma once

#include "core/path.hpp"
#include "io/video/libav.hpp"
#include "oriel/video_writer.hpp"

// The tags that tell a player of two eyes or of a sphere. Private to this module.
// They go in the container alone: FFmpeg 8.1 cannot decode a file that also has H.264's frame packing
// message.

namespace oriel {

/// Call it before the header is written.
void tag_views(AVFormatContext& muxer, AVCodecParameters& video, const VideoOptions& options);

/// libav leaves the tags out of QuickTime files, so they are added to the finished one. Returns libav's
/// status.
[[nodiscard]] int finish_view_tags(const AVFormatContext& muxer, const Path& file,
                                   const VideoOptions& options);

}  // namespace oriel
