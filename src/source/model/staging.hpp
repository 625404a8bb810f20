#pragma once

#include "engine/frame_state.hpp"
#include "source/model/placement.hpp"

namespace oriel {

/// A view and a model's place, in one frame whose +y is up.
struct Staging {
  FrameState state;
  ModelPlacement placement;
};

/// A box is fixed to the glass, and a model without one to the room. On a table the box's floor is the glass
/// itself, whether or not it is drawn.
[[nodiscard]] Staging staged(const FrameState& state, const std::function<ModelPlacement(vec2)>& placement,
                             bool has_box);

}  // namespace oriel
