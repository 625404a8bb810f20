#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec4.hpp>
#include <numbers>

#include "core/parallel.hpp"
#include "render/effects/effects.hpp"
#include "render/sample/sample.hpp"
#include "render/transfer.hpp"

namespace oriel {
namespace {

using glm::vec4;
/// Linear light, with nearness as the fourth number, or once depth of field starts the radius of blur in
/// pixels: positive before the sharp plane and negative behind it.
using Light = Image<vec4>;

vec4 light_at(const EffectUniforms& uniforms, const Light& light, int x, int y) {
  if (uniforms.wraps != 0) x = (x + light.width()) % light.width();
  return light(std::clamp(x, 0, light.width() - 1), std::clamp(y, 0, light.height() - 1));
}

template <class ValueAt>
Light light_from(Size size, const ValueAt& value_at) {
  Light light(size);
  parallel_for(size.height, [&](int y) {
    for (int x = 0; x < size.width; ++x) light(x, y) = value_at(x, y);
  });
  return light;
}

vec4 fogged(const EffectUniforms& uniforms, const RenderTarget& sample, int x, int y) {
  const float inverse_depth = sample.format().depth ? sample.inverse_depth()(x, y) : 0;
  const float nearness = std::clamp((inverse_depth - uniforms.farthest) * uniforms.nearness_gain, 0.0f, 1.0f);
  vec4 levels;
  sample.visit_colour([&](auto pixels) { levels = levels_of(pixels(x, y)); });
  vec3 light;
  for (int c = 0; c < 3; ++c) light[c] = light_of(sample.format().colour_space, levels[c]);
  light = glm::mix(light, uniforms.fog_light, uniforms.fog * (1 - nearness) * (1 - nearness));
  if (uniforms.plane == EffectPlane::coverage) light = vec3(1);
  return {uniforms.plane == EffectPlane::opaque ? light : light * levels.a, nearness};
}

/// An outline's pixels hold both surfaces. They count as the nearer, or its colour would spread as a halo.
vec4 with_blur(const EffectUniforms& uniforms, const Light& light, int x, int y) {
  float nearness = 0;
  for (int j = -1; j <= 1; ++j)
    for (int i = -1; i <= 1; ++i) nearness = std::max(nearness, light_at(uniforms, light, x + i, y + j).w);
  return {vec3(light(x, y)), uniforms.blur_px * (nearness - uniforms.sharp_nearness)};
}

/// A pixel mixes with what lies within its own blur, but for anything nearer and sharper. What is nearer and
/// more blurred spreads over it as a veil.
vec4 defocused(const EffectUniforms& uniforms, const BlurPass& pass, const Light& light, int x, int y) {
  const auto spacing = static_cast<float>(pass.spacing_px);
  const auto reach_of = [&](float blur_px) {
    return std::sqrt(std::max(0.0f, blur_px * blur_px - pass.finer_px * pass.finer_px)) / spacing;
  };
  const float blur_px = light(x, y).w;
  const float reach = reach_of(blur_px);
  vec4 own(0);
  vec4 veil(0);
  for (const BlurTap& tap : blur_taps()) {
    const vec4 other = light_at(uniforms, light, x + tap.x * pass.spacing_px, y + tap.y * pass.spacing_px);
    const float other_reach = reach_of(other.w);
    const auto covered = [&](float radius) { return std::clamp(radius + 0.5f - tap.distance, 0.0f, 1.0f); };
    if (other.w > std::abs(blur_px) + veil_margin * spacing) {
      const float area = std::numbers::pi_v<float> * std::max(other_reach * other_reach, 1.0f);
      veil += covered(other_reach) / area * vec4(vec3(other), 1);
    } else {
      own += covered(other.w > blur_px ? std::min(reach, other_reach + slope_margin) : reach) *
             vec4(vec3(other), 1);
    }
  }
  const vec3 mixed = vec3(veil) / std::max(veil.w, 1.0f) + std::max(1 - veil.w, 0.0f) / own.w * vec3(own);
  // The later passes fill this one's gaps, in a veil too, and must add no more than that.
  const float left_px = std::clamp(blur_px, -pass.finer_px, pass.finer_px);
  return {mixed, glm::mix(left_px, pass.finer_px, std::min(8 * veil.w, 1.0f))};
}

float cubic_channel(const EffectUniforms& uniforms, const Light& light, int channel, vec2 at) {
  const vec2 corner = glm::floor(at);
  const std::array across = cubic_weights(at.x - corner.x);
  const std::array down = cubic_weights(at.y - corner.y);
  const glm::ivec2 first = glm::ivec2(corner) - 1;
  float sum = 0;
  for (int j = 0; j < 4; ++j)
    for (int i = 0; i < 4; ++i)
      sum += across[i] * down[j] * light_at(uniforms, light, first.x + i, first.y + j)[channel];
  return sum;
}

/// In levels from 0 to 1. `alpha` is the output's, if an earlier pass has written it.
vec4 resolved(const EffectUniforms& uniforms, ColourSpace space, const Light& light, int x, int y,
              float alpha) {
  const vec2 centre = (extent_of(light.size()) - 1.0f) / 2.0f;
  const vec2 offset = vec2(x, y) - centre;
  const float outward = glm::dot(offset, offset) / std::max(glm::dot(centre, centre), 1.0f);
  vec3 colour(light(x, y));
  if (uniforms.bends != 0) {
    // Never more than 1, so that the lens needs nothing from outside the frame.
    const float scale = (1 + uniforms.distortion * outward) / std::max(1 + uniforms.distortion, 1.0f);
    for (int c = 0; c < 3; ++c)
      colour[c] = cubic_channel(uniforms, light, c,
                                centre + offset * scale * (1 - uniforms.fringes * static_cast<float>(c) / 2));
  }
  if (uniforms.plane == EffectPlane::coverage) return vec4(colour.g);
  colour /= std::max(alpha, Transfer::least_alpha);
  const float shade = 1 - uniforms.vignette * outward;
  colour *= shade * shade * uniforms.gain;
  colour = glm::mix(vec3(glm::dot(colour, luminance_weights)), colour, uniforms.saturation);

  for (int c = 0; c < 3; ++c)
    colour[c] = level_of(space, with_contrast(std::clamp(colour[c], 0.0f, uniforms.peak), uniforms));
  return {colour, alpha};
}

}  // namespace

Result<> effects_reference(const EffectPass& pass) {
  const EffectUniforms& uniforms = pass.uniforms;
  const Size size = pass.output.size();
  const int side = uniforms.supersample;
  Light light(size, vec4(0));
  for (int index = 0; index < pass.sample_count; ++index) {
    ORIEL_CHECK(pass.draw_sample(index));
    light = light_from(size, [&](int x, int y) {
      vec4 sum = light(x, y);
      for (int i = 0; i < side * side; ++i)
        sum += uniforms.share * fogged(uniforms, pass.sample, x * side + i % side, y * side + i / side);
      return sum;
    });
  }
  light = light_from(size, [&](int x, int y) { return with_blur(uniforms, light, x, y); });
  for (const BlurPass& blur : blur_passes(uniforms))
    light = light_from(size, [&](int x, int y) { return defocused(uniforms, blur, light, x, y); });
  const float dither = pass.output.format().precision == Precision::unorm8 ? dither_levels / 255 : 0;
  pass.output.visit_colour([&](auto frame) {
    parallel_for(size.height, [&](int y) {
      for (int x = 0; x < size.width; ++x) {
        const float noise = glm::fract(glm::dot(vec2(x % 256, y % 256), dither_steps)) - 0.5f;
        const float alpha = uniforms.plane == EffectPlane::covered ? levels_of(frame(x, y)).a : 1;
        const vec4 levels = resolved(uniforms, pass.output.format().colour_space, light, x, y, alpha);
        Transfer::store_levels(levels + vec4(vec3(dither * noise), 0), frame(x, y));
      }
    });
  });
  return {};
}

}  // namespace oriel
