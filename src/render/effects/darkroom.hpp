#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "oriel/image.hpp"
#include "oriel/result.hpp"
#include "view/effects.hpp"

// The steps from drawn samples to a frame with effects. They come three times: darkroom_reference.cpp says
// what they do, and darkroom_simd.cpp and darkroom.wgsl mirror it.

namespace oriel {

namespace gpu {
class Device;
}

/// Effects as the kernels take them. The GPU reads it as it is.
struct alignas(16) Recipe {
  vec3 fog_light;
  float fog;
  vec3 gain;  ///< Exposure and warmth.
  float saturation;
  float vignette;
  float distortion;
  float fringes;
  float sharp_nearness;
  float blur_px;  ///< The radius of blur for each unit of nearness away from `sharp_nearness`.
  float share;    ///< Of one drawn pixel in a pixel of the frame.
  int supersample;
  int bends;  ///< Whether the lens moves anything: 1 or 0.
};

/// From a level to linear light, and from the square root of light back to a level, with contrast.
struct Curves {
  static constexpr int steps = 4096;
  std::array<float, 256> light;
  std::array<float, steps> level;
};

/// A wide disc of blur is built from a sparse one and then ever smaller ones that fill its gaps.
struct BlurPass {
  int spacing_px;
  float finer_px;  ///< The radius that the later passes give. A smaller blur is left to them.
};

/// A pass reads the taps within this many spacings.
inline constexpr int blur_reach = 4;
/// How much nearer, as blur in spacings, a tap must be to veil a pixel and not just mix with it.
inline constexpr float veil_margin = 1;
/// Dither stays under half a level, so that a level which no effect has moved comes back exactly.
inline constexpr float dither_levels = 0.8f;
inline constexpr vec2 dither_steps{0.7548777f, 0.5698403f};
inline constexpr vec3 luminance_weights{0.2126f, 0.7152f, 0.0722f};

struct BlurTap {
  int x;
  int y;
  float distance;
};

/// In spacings, closest first.
[[nodiscard]] const std::vector<BlurTap>& blur_taps();

[[nodiscard]] Recipe recipe_of(const Effects& effects, float sharp_nearness, int sample_count, Size frame);
[[nodiscard]] Curves curves_of(float contrast);
/// Widest first; none if nothing is blurred.
[[nodiscard]] std::vector<BlurPass> blur_passes(const Recipe& recipe);

/// Holds the light of one size of frame.
class Darkroom {
 public:
  Darkroom() = default;
  Darkroom(const Darkroom&) = delete;
  Darkroom& operator=(const Darkroom&) = delete;
  Darkroom(Darkroom&&) = delete;
  Darkroom& operator=(Darkroom&&) = delete;
  virtual ~Darkroom() = default;

  /// Adds a drawn sample, fogged and reduced, to the light so far. The `first` replaces it.
  [[nodiscard]] virtual Result<> add(const Recipe& recipe, const Curves& curves, const Image<Rgba8>& sample,
                                     bool first) = 0;
  /// Depth of field, then the lens and the grade.
  [[nodiscard]] virtual Result<> develop(const Recipe& recipe, const Curves& curves,
                                         ImageView<Rgba8> frame) = 0;
};

[[nodiscard]] std::unique_ptr<Darkroom> reference_darkroom(Size frame);
[[nodiscard]] std::unique_ptr<Darkroom> simd_darkroom(Size frame);
/// Null if the frame or its samples do not fit in the device's buffers. The device must outlive it.
[[nodiscard]] std::unique_ptr<Darkroom> gpu_darkroom(const gpu::Device& device, Size frame, Size sample);

}  // namespace oriel
