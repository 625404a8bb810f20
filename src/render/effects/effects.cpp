#include "render/effects/effects.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "scene/colour_space.hpp"

namespace oriel {

const std::vector<BlurTap>& blur_taps() {
  static const std::vector<BlurTap> taps = [] {
    std::vector<BlurTap> disc;
    for (int y = -blur_reach; y <= blur_reach; ++y)
      for (int x = -blur_reach; x <= blur_reach; ++x)
        if (const float distance = glm::length(vec2(x, y)); distance < blur_reach + 0.5f)
          disc.push_back({.x = x, .y = y, .distance = distance});
    std::ranges::stable_sort(disc, {}, &BlurTap::distance);
    return disc;
  }();
  return taps;
}

EffectUniforms effect_uniforms(const Effects& effects, InverseDepthRange depth, float inverse_focus,
                               int sample_count, Size frame, bool wraps, ColourSpace space) {
  const float nearness_gain = depth.span() > 0 ? 1 / depth.span() : 0;
  const float inverse_sharp = effects.sharp_at_m > 0 ? 1 / effects.sharp_at_m : inverse_focus;
  const float sharp_nearness = std::clamp((inverse_sharp - depth.farthest) * nearness_gain, 0.0f, 1.0f);
  const Rgba8 fog = effects.fog_colour;
  const vec3 tint(std::exp2(0.5f * effects.warmth), 1, std::exp2(-0.8f * effects.warmth));
  const float widest_px = effects.defocus / 100 * static_cast<float>(std::max(frame.width, frame.height));
  // The blur is scaled so that the end of the scene which is farther from focus gets all of it.
  const float farthest_from_focus = std::max(sharp_nearness, 1 - sharp_nearness);
  return {.fog_light = light_like_srgb(space, vec3(fog.r, fog.g, fog.b) / 255.0f),
          .fog = effects.fog,
          .gain = std::exp2(effects.exposure_stops) / glm::dot(tint, luminance_weights) * tint,
          .saturation = effects.saturation,
          .contrast = effects.contrast,
          .vignette = effects.vignette,
          .distortion = effects.distortion,
          .fringes = effects.fringes / 100,
          .farthest = depth.farthest,
          .nearness_gain = nearness_gain,
          .sharp_nearness = sharp_nearness,
          .blur_px = widest_px / farthest_from_focus,
          .share = 1 / static_cast<float>(sample_count * effects.supersample * effects.supersample),
          .supersample = effects.supersample,
          .bends = effects.distortion != 0 || effects.fringes != 0 ? 1 : 0,
          .wraps = wraps ? 1 : 0,
          .peak = peak_of(space)};
}

float with_contrast(float light, const EffectUniforms& uniforms) {
  const float peak = uniforms.peak;
  return light < middle_grey ? middle_grey * std::pow(light / middle_grey, uniforms.contrast)
                             : peak - (peak - middle_grey) *
                                          std::pow((peak - light) / (peak - middle_grey), uniforms.contrast);
}

std::vector<BlurPass> blur_passes(const EffectUniforms& uniforms) {
  const float widest_px = uniforms.blur_px * std::max(uniforms.sharp_nearness, 1 - uniforms.sharp_nearness);
  if (widest_px <= 0.5f) return {};
  // The spacings grow by steps of at most five, which a disc of `blur_reach` taps fills without gaps.
  const float widest_spacing = std::max(1.0f, widest_px / blur_reach);
  const auto steps = static_cast<int>(std::ceil(std::log(widest_spacing) / std::log(5.0f)));
  std::vector<BlurPass> passes;
  for (int step = steps; step > 0; --step) {
    const float spacing =
        std::ceil(std::pow(widest_spacing, static_cast<float>(step) / static_cast<float>(steps)));
    passes.push_back({.spacing_px = static_cast<int>(spacing), .finer_px = 0.7f * spacing});
  }
  passes.push_back({.spacing_px = 1, .finer_px = 0});
  return passes;
}

}  // namespace oriel
