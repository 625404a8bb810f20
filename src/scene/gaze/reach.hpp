#pragma once

#include "scene/gaze/rig.hpp"

namespace oriel::gaze {

/// How far the rig's rotating eyes can turn while most of each iris stays in sight from the front, up to
/// `usual_reach_deg`. Where the face is in the way, a VRM is also held to the ends of its range maps.
[[nodiscard]] Reach reach_in_sight(const Model3d& model, const Rig& rig);

}  // namespace oriel::gaze
