#pragma once

#include "io/video/video_writer.hpp"
#include "options.hpp"

namespace oriel::cli {

/// Rate, codec, quality and sound.
void add_video_options(CLI::App& command, VideoOptions& video);

}  // namespace oriel::cli
