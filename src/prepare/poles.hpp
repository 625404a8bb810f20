#pragma once

#include "prepare/sheet.hpp"

namespace oriel {

/// A depth map often loses a pole or a mast part of the way along, and a move would break it there. Where a
/// thin straight thing ends in the depth but goes on in the photo, this raises the rest of it in `sheet` and
/// in `given`. `blur_px` is the width of the depth map's edges.
void complete_poles(Sheet& sheet, Image<float>& given, float blur_px);

}  // namespace oriel
