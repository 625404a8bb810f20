#pragma once

#include "engine/source.hpp"
#include "output/still.hpp"

namespace oriel {

/// Whether the name is that of an Apple spatial photo or an MPO, in any letter case.
[[nodiscard]] bool is_stereo_photo_name(const Path& file);

/// Fails with Errc::bad_option unless the name and the layout both ask for a stereo photo, or neither does.
[[nodiscard]] Result<> check_stereo_photo_name(const Path& file, Arrangement arrangement);

/// Writes the two halves of the plan's frame at `time_s`, with the cameras that drew them.
[[nodiscard]] WriteStill stereo_photo_writer(const ScenePlan& plan, double time_s);

}  // namespace oriel
