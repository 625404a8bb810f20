#pragma once

#include <array>
#include <functional>
#include <string_view>
#include <vector>

#include "oriel/image.hpp"
#include "view/camera.hpp"

namespace oriel {

/// What the lens and the film do to a frame. As constructed, nothing. `effect_numbers` explains each number.
struct Effects {
  float defocus = 0;
  float sharp_at_m = 0;  ///< 0 stands for the view's focus plane. May be infinite.
  float motion_blur = 0;
  float fog = 0;
  float vignette = 0;
  float distortion = 0;
  float fringes = 0;
  float exposure_stops = 0;
  float contrast = 1;
  float saturation = 1;
  float warmth = 0;

  Rgba8 fog_colour{.r = 200, .g = 208, .b = 216, .a = 255};
  int supersample = 1;  ///< Samples along each side of a pixel.

  [[nodiscard]] bool needs_depth() const { return defocus > 0 || fog > 0; }
  /// Whether a frame that is drawn once would come out any different.
  [[nodiscard]] bool changes_a_still() const;
  bool operator==(const Effects&) const = default;
};

inline constexpr int max_supersample = 4;

/// One number of `Effects`, as an option and a keyframe name it.
struct EffectNumber {
  std::string_view name;
  float Effects::* value;
  float least;
  float most;
  std::string_view meaning;
  bool is_distance = false;  ///< In metres up to infinity, and best interpolated as its inverse.
};

extern const std::array<EffectNumber, 11> effect_numbers;

/// All that goes into one frame of a photo.
struct Exposure {
  std::vector<View> views;  ///< Evenly spaced while the shutter is open. Never empty.
  Effects effects;
};

/// Motion blur averages at most this many pictures.
inline constexpr int max_shutter_samples = 32;

/// When sample `index` of `count` is taken, in frames before or after the frame's own time.
[[nodiscard]] float shutter_offset(const Effects& effects, int index, int count);

/// Takes about one view for each pixel that anything in `depth` moves while the shutter is open.
/// `view_at` is given a `shutter_offset`.
[[nodiscard]] Exposure exposure_of(const std::function<View(float frames)>& view_at, const Effects& effects,
                                   Size frame, InverseDepthRange depth);

}  // namespace oriel
