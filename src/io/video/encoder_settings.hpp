#pragma once

#include <string>

#include "io/video/video_format.hpp"
#include "oriel/video_writer.hpp"

namespace oriel {

/// Quality and speed in the encoder's own terms, as `key=value,key=value`.
[[nodiscard]] std::string encoder_settings(const VideoCodec& codec, const VideoOptions& options);

}  // namespace oriel
