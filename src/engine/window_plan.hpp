#pragma once

#include "engine/source.hpp"

// Any source behind the glass, seen by a head that moves before it.

namespace oriel {

[[nodiscard]] inline float viewing_distance_m(const SceneOptions& options) {
  return options.window.viewing_distance_m.value_or(default_viewing_distance_m);
}

/// The shape that a source takes if nothing else gives it one.
[[nodiscard]] Size natural_size(const SourceInfo& source);

/// Fills in the plan's glass, layout and path. The scene's own animation, if any, repeats after `loop_s`.
[[nodiscard]] Result<> plan_window(ScenePlan& plan, double loop_s, const Monitor& monitor);

/// For a viewer who may go anywhere, on glass that may change. The options' size is that of the largest view
/// that must be sharp, and the path is only what their motion and keys add.
[[nodiscard]] Result<ScenePlan> plan_live_window(const Source& source, const SceneOptions& options);

}  // namespace oriel
