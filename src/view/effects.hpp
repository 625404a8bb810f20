#pragma once

#include <array>
#include <functional>
#include <string_view>

#include "oriel/effects.hpp"
#include "view/camera.hpp"

namespace oriel {

inline constexpr int max_supersample = 4;

[[nodiscard]] constexpr Size supersampled(Size frame, int factor) {
  return {.width = frame.width * factor, .height = frame.height * factor};
}

/// One number of `Effects`, as an option and a keyframe name it.
struct EffectNumber {
  std::string_view name;
  float Effects::* value;
  float least;
  float most;
  std::string_view meaning;
  bool is_distance = false;  ///< In metres up to infinity, and best interpolated as its inverse.
  bool is_of_lens =
      false;  ///< It goes by the place in the frame, so it would break the seam of a whole sphere.
};

extern const std::array<EffectNumber, 11> effect_numbers;

/// Motion blur averages at most this many pictures.
inline constexpr int max_shutter_samples = 32;

/// When sample `index` of `count` is taken, in frames before or after the frame's own time.
[[nodiscard]] float shutter_offset(const Effects& effects, int index, int count);

/// About one sample for each pixel that anything in `depth` moves while the shutter is open.
/// `view_at` is given a `shutter_offset`.
[[nodiscard]] int shutter_samples(const std::function<View(float frames)>& view_at, const Effects& effects,
                                  Size frame, InverseDepthRange depth);

}  // namespace oriel
