#pragma once

#include <functional>
#include <vector>

#include "render/target.hpp"
#include "scene/colour.hpp"
#include "view/effects.hpp"

// The steps from drawn samples to a frame with effects, in linear light: accumulate the samples with fog,
// blur by depth, and resolve through the lens and the grade. They come three times: effects_reference.cpp
// says what they do, and effects_simd.cpp and effects.wgsl mirror it.

namespace oriel {

/// The kernels carry three channels, so a frame with alpha takes two passes.
enum class EffectPlane : int {
  opaque,
  coverage,  ///< Writes the output's alpha.
  covered,   ///< Writes the colour under that alpha.
};

/// Effects as the kernels take them. The GPU reads it as it is.
struct alignas(16) EffectUniforms {
  vec3 fog_light;
  float fog;
  vec3 gain;  ///< Exposure and warmth.
  float saturation;
  float contrast;
  float vignette;
  float distortion;
  float fringes;
  float farthest;  ///< Nearness, from 0 to 1, is `(inverse depth - farthest) * nearness_gain`.
  float nearness_gain;
  float sharp_nearness;
  float blur_px;  ///< The radius of blur for each unit of nearness away from `sharp_nearness`.
  float share;    ///< Of one drawn pixel in a pixel of the frame.
  int supersample;
  int bends;   ///< Whether the lens moves anything: 1 or 0.
  int wraps;   ///< Whether the left and right edges meet: 1 or 0.
  float peak;  ///< The most light that the output holds.
  EffectPlane plane = EffectPlane::opaque;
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
/// How much sharper, as blur in spacings, a nearer tap may be and still count in full. A slope then needs no
/// test for each tap. Under a half, so that what is in focus gives no halo.
inline constexpr float slope_margin = 0.25f;
/// Dither stays under half a level, so that a level which no effect has moved comes back exactly.
inline constexpr float dither_levels = 0.8f;
inline constexpr vec2 dither_steps{0.7548777f, 0.5698403f};
inline constexpr float middle_grey = 0.18f;

struct BlurTap {
  int x;
  int y;
  float distance;
};

/// In spacings, closest first. After the centre, each four are equally far.
[[nodiscard]] const std::vector<BlurTap>& blur_taps();

[[nodiscard]] EffectUniforms effect_uniforms(const Effects& effects, InverseDepthRange depth,
                                             float inverse_focus, int sample_count, Size frame, bool wraps,
                                             ColourSpace space = ColourSpace::srgb);
/// An S through black, middle grey and the peak, so that contrast clips nothing.
[[nodiscard]] float with_contrast(float light, const EffectUniforms& uniforms);
/// Widest first; none if nothing is blurred.
[[nodiscard]] std::vector<BlurPass> blur_passes(const EffectUniforms& uniforms);

/// One frame's work. Both targets are in one place. The output's depth is left alone.
struct EffectPass {
  EffectUniforms uniforms;
  int sample_count;
  std::function<Result<>(int index)> draw_sample;  ///< Into `sample`.
  /// In the output's colour space, at `supersample` times the output's size. It has depth if fog or blur need
  /// it.
  RenderTarget sample;
  RenderTarget output;
};

/// For each pixel of the output, in each of the GPU's two buffers of light.
inline constexpr std::size_t gpu_light_bytes = 16;

[[nodiscard]] Result<> effects_reference(const EffectPass& pass);
[[nodiscard]] Result<> effects_simd(const EffectPass& pass, Pool& memory);
[[nodiscard]] Result<> effects_gpu(const EffectPass& pass);

}  // namespace oriel
