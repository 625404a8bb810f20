#pragma once

#include "engine/source.hpp"
#include "source/depth/rgbd_picture.hpp"

namespace oriel {

/// Whether the output is a pair whose eyes each have a picture of their own in the input.
[[nodiscard]] bool keeps_own_eyes(const Picture& picture, const Layout& layout);

/// Fills in the layout and the path of a camera inside a panorama, whose farthest point has that inverse
/// depth.
[[nodiscard]] Result<> plan_panorama(ScenePlan& plan, const RgbdPicture& source, float farthest);

}  // namespace oriel
