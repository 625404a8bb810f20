#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "oriel/monitor.hpp"
#include "oriel/result.hpp"

// Whole commands, run in this process. `options` are the command's own, in UTF-8 and a word each, such as
// {"--motion", "circle", "--loop"}. No shell reads them.

namespace oriel {

/// `oriel render INPUT -o OUTPUT OPTIONS...`: a photo, panorama, video, 3D model or folder to a clip or
/// still.
[[nodiscard]] ORIEL_API Result<> render_file(const std::filesystem::path& input,
                                             const std::filesystem::path& output,
                                             const std::vector<std::string>& options = {},
                                             const Monitor& monitor = {});

/// `oriel track INPUT -o OUTPUT OPTIONS...`: a video or a camera to a table of eye positions.
[[nodiscard]] ORIEL_API Result<> track_file(const std::filesystem::path& input,
                                            const std::filesystem::path& output,
                                            const std::vector<std::string>& options = {},
                                            const Monitor& monitor = {});

}  // namespace oriel
