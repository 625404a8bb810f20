#include "view/effects.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <limits>

namespace oriel {
namespace {

/// The farthest that anything in the frame moves from one view to the other.
float greatest_move_px(const View& from, const View& to, Size frame, InverseDepthRange depth) {
  if (!check_view(from, depth) || !check_view(to, depth)) return 0;  // The renderer reports it.
  const Rays before = rays_of(from, from.lens);
  const Rays after = rays_of(to, from.lens);
  float most_px = 0;
  for (const vec2 corner : {vec2(0, 0), vec2(1, 0), vec2(0, 1), vec2(1, 1)}) {
    const vec2 pixel = corner * extent_of(frame);
    for (const float inverse_depth : {depth.farthest, depth.nearest})
      if (const auto moved = project(after, before.through(pixel).at(inverse_depth), inverse_depth))
        most_px = std::max(most_px, glm::distance(pixel, *moved));
  }
  return most_px;
}

}  // namespace

const std::array<EffectNumber, 11> effect_numbers{{
    {"defocus", &Effects::defocus, 0, 5,
     "Depth of field: the widest blur's radius, up to 5% of the long side"},
    {"sharp-at", &Effects::sharp_at_m, 0.001f, std::numeric_limits<float>::infinity(),
     "The distance that --defocus leaves sharp (default: --focus)", true},
    {"motion-blur", &Effects::motion_blur, 0, 16,
     "How many frames the shutter stays open, up to 16; film has 0.5"},
    {"fog", &Effects::fog, 0, 1, "How much of the farthest thing it hides, up to 1"},
    {"vignette", &Effects::vignette, 0, 1, "How dark the corners get, up to 1", false, true},
    {"distortion", &Effects::distortion, -0.3f, 1, "Barrel up to 1, or pincushion down to -0.3", false, true},
    {"fringes", &Effects::fringes, 0, 2, "How far the colours part in the corners, up to 2% of the radius",
     false, true},
    {"exposure", &Effects::exposure_stops, -8, 8, "Brighter or darker, from -8 to 8 stops"},
    {"contrast", &Effects::contrast, 0.2f, 3, "From 0.2 to 3, about middle grey (default: 1)"},
    {"saturation", &Effects::saturation, 0, 3, "From 0, black and white, to 3 (default: 1)"},
    {"warmth", &Effects::warmth, -1, 1, "From -1, blue, to 1, amber"},
}};

bool Effects::changes_a_still() const {
  return *this != Effects{.sharp_at_m = sharp_at_m, .motion_blur = motion_blur, .fog_colour = fog_colour};
}

float shutter_offset(const Effects& effects, int index, int count) {
  return effects.motion_blur * ((static_cast<float>(index) + 0.5f) / static_cast<float>(count) - 0.5f);
}

int shutter_samples(const std::function<View(float frames)>& view_at, const Effects& effects, Size frame,
                    InverseDepthRange depth) {
  if (effects.motion_blur == 0) return 1;
  const View middle = view_at(0);
  // In two halves, since a path may turn back in the middle.
  const float path_px = greatest_move_px(middle, view_at(-effects.motion_blur / 2), frame, depth) +
                        greatest_move_px(middle, view_at(effects.motion_blur / 2), frame, depth);
  return static_cast<int>(std::clamp<float>(std::ceil(path_px), 1, max_shutter_samples));
}

}  // namespace oriel
