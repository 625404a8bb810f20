#pragma once

#include "core/path.hpp"
#include "io/video/libav.hpp"
#include "oriel/result.hpp"

namespace oriel {

/// Opens a video or a sound file and finds its streams. Only formats that hold their own data are taken, so
/// nothing but `file` is read. `what` is for messages: "a video". Private to this module.
[[nodiscard]] Result<libav::Demuxer> open_media_file(const Path& file, std::string_view what);

}  // namespace oriel
