#pragma once

#include "job/project.hpp"

namespace oriel {

/// Renders a resolved project as one clip, or as a still of one moment. Every file is opened, and the sound
/// is mixed, before anything is drawn. The caller has kept the outputs off the inputs, and has `serialised`
/// the monitor.
[[nodiscard]] Result<> render_sequence(const Project& project, const Path& output, const Context& context,
                                       const Monitor& monitor);

}  // namespace oriel
