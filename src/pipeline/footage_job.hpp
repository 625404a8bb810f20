#pragma once

#include "pipeline/take.hpp"

namespace oriel {

/// Renders a job whose input is a video, in memory that does not grow with its length.
[[nodiscard]] Result<> render_footage(const RenderJob& job, const Monitor& monitor);

}  // namespace oriel
