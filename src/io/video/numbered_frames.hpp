#pragma once

#include <vector>

#include "core/folder_listing.hpp"
#include "io/video/video_sink.hpp"

namespace oriel {

/// Whether this is a still's name with a place for a number, such as `frame_%04d.png` or `%d.jpg`.
[[nodiscard]] bool is_frame_pattern(const Path& path);

/// The first frame is number 1.
[[nodiscard]] Path numbered_frame(const Path& pattern, int number);

/// The files that have the name of one of its frames, in the order of their numbers.
[[nodiscard]] std::vector<Path> existing_frames(const Path& pattern, const FolderListing& folder);

/// Makes the frames' folder if only that is missing. They get their names together, once all are written.
[[nodiscard]] Result<std::unique_ptr<VideoWriter::Sink>> open_numbered_frames(const Path& pattern, Size size);

}  // namespace oriel
