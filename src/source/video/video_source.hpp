#pragma once

#include "engine/source.hpp"
#include "source/video/video.hpp"

namespace oriel {

/// Frames stream through it, in memory that does not grow with the video's length.
[[nodiscard]] Result<Source> open_video(const Path& file, const LoadOptions& options, const Context& context,
                                        const Monitor& monitor);

/// The video's depth as a silent video in its own right: in grey from black for the farthest to white for the
/// nearest, or in false colour. It notes what those distances are.
[[nodiscard]] Result<Source> open_depth_of_video(const Path& file, const LoadOptions& options,
                                                 bool false_colour, const Context& context,
                                                 const Monitor& monitor);

}  // namespace oriel
