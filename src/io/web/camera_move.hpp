#pragma once

#include <span>

#include "io/web/glb.hpp"
#include "view/camera.hpp"

namespace oriel {

/// Adds an animated camera that sees the model as `frames` do, in a frame of that shape.
///
/// A glTF camera can neither shift its lens nor zoom. So the camera only moves and turns, and the model goes
/// under four nodes that shear and scale it about the camera by just as much.
void add_camera_move(std::span<const Camera> frames, double fps, Size frame, Model3d& model,
                     GlbOptions& options);

}  // namespace oriel
