#pragma once

#include "engine/source.hpp"

namespace oriel {

/// Draws the plan's overlays, and what the source has pinned to the frame, and gives each its place in the
/// drawable's scene. What the options leave open is chosen from a small view of that scene at rest.
[[nodiscard]] Result<> place_overlays(const Source& source, const ScenePlan& plan, Drawable& drawable,
                                      const Context& context, const Monitor& monitor);

}  // namespace oriel
