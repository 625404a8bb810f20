#pragma once

#include "source/depth/rgbd_picture.hpp"
#include "source/photo/photo.hpp"

namespace oriel {

/// Gives a stereo photo its right eye, and lets each eye fill in what is hidden from the other.
void add_right_eye(PhotoData& photo, const std::shared_ptr<const RightEye>& right);

}  // namespace oriel
