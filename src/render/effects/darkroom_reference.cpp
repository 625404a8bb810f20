#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec4.hpp>
#include <numbers>

#include "core/parallel.hpp"
#include "render/effects/darkroom.hpp"
#include "render/sample/sample.hpp"

namespace oriel {
namespace {

using glm::vec4;
/// Linear light, with nearness as the fourth number, or once depth of field starts the radius of blur in
/// pixels: positive before the sharp plane and negative behind it.
using Light = Image<vec4>;

vec4 light_at(const Light& light, int x, int y) {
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

vec4 fogged(const Recipe& recipe, const Curves& curves, Rgba8 pixel) {
  const float nearness = static_cast<float>(pixel.a) / 255;
  const vec3 light(curves.light[pixel.r], curves.light[pixel.g], curves.light[pixel.b]);
  return {glm::mix(light, recipe.fog_light, recipe.fog * (1 - nearness) * (1 - nearness)), nearness};
}

/// An outline's pixels hold both surfaces. They count as the nearer, or its colour would spread as a halo.
vec4 with_blur(const Recipe& recipe, const Light& light, int x, int y) {
  float nearness = 0;
  for (int j = -1; j <= 1; ++j)
    for (int i = -1; i <= 1; ++i) nearness = std::max(nearness, light_at(light, x + i, y + j).w);
  return {vec3(light(x, y)), recipe.blur_px * (nearness - recipe.sharp_nearness)};
}

/// A pixel mixes with what lies within its own blur, but for anything nearer and sharper. What is nearer and
/// more blurred spreads over it as a veil.
vec4 defocused(const BlurPass& pass, const Light& light, int x, int y) {
  const auto spacing = static_cast<float>(pass.spacing_px);
  const auto reach_of = [&](float blur_px) {
    return std::sqrt(std::max(0.0f, blur_px * blur_px - pass.finer_px * pass.finer_px)) / spacing;
  };
  const float blur_px = light(x, y).w;
  const float reach = reach_of(blur_px);
  vec4 own(0);
  vec4 veil(0);
  for (const BlurTap& tap : blur_taps()) {
    const vec4 other = light_at(light, x + tap.x * pass.spacing_px, y + tap.y * pass.spacing_px);
    const float other_reach = reach_of(other.w);
    const auto covered = [&](float radius) { return std::clamp(radius + 0.5f - tap.distance, 0.0f, 1.0f); };
    if (other.w > std::abs(blur_px) + veil_margin * spacing) {
      const float area = std::numbers::pi_v<float> * std::max(other_reach * other_reach, 1.0f);
      veil += covered(other_reach) / area * vec4(vec3(other), 1);
    } else {
      own += covered(other.w > blur_px ? std::min(reach, other_reach) : reach) * vec4(vec3(other), 1);
    }
  }
  const vec3 mixed = vec3(veil) / std::max(veil.w, 1.0f) + std::max(1 - veil.w, 0.0f) / own.w * vec3(own);
  // The later passes fill this one's gaps, in a veil too, and must add no more than that.
  const float left_px = std::clamp(blur_px, -pass.finer_px, pass.finer_px);
  return {mixed, glm::mix(left_px, pass.finer_px, std::min(8 * veil.w, 1.0f))};
}

float cubic_channel(const Light& light, int channel, vec2 at) {
  const vec2 corner = glm::floor(at);
  const std::array across = cubic_weights(at.x - corner.x);
  const std::array down = cubic_weights(at.y - corner.y);
  const glm::ivec2 first = glm::ivec2(corner) - 1;
  float sum = 0;
  for (int j = 0; j < 4; ++j)
    for (int i = 0; i < 4; ++i)
      sum += across[i] * down[j] * light_at(light, first.x + i, first.y + j)[channel];
  return sum;
}

Rgba8 developed(const Recipe& recipe, const Curves& curves, const Light& light, int x, int y) {
  const vec2 centre = (extent_of(light.size()) - 1.0f) / 2.0f;
  const vec2 offset = vec2(x, y) - centre;
  const float outward = glm::dot(offset, offset) / std::max(glm::dot(centre, centre), 1.0f);
  vec3 colour(light(x, y));
  if (recipe.bends != 0) {
    // Never more than 1, so that the lens needs nothing from outside the frame.
    const float scale = (1 + recipe.distortion * outward) / std::max(1 + recipe.distortion, 1.0f);
    for (int c = 0; c < 3; ++c)
      colour[c] =
          cubic_channel(light, c, centre + offset * scale * (1 - recipe.fringes * static_cast<float>(c) / 2));
  }
  const float shade = 1 - recipe.vignette * outward;
  colour *= shade * shade * recipe.gain;
  colour = glm::mix(vec3(glm::dot(colour, luminance_weights)), colour, recipe.saturation);

  const float dither = dither_levels * (glm::fract(glm::dot(vec2(x % 256, y % 256), dither_steps)) - 0.5f);
  for (int c = 0; c < 3; ++c)
    colour[c] = curves.level[std::lround(std::sqrt(std::clamp(colour[c], 0.0f, 1.0f)) * (Curves::steps - 1))];
  return opaque_pixel(colour + dither);
}

class ReferenceDarkroom final : public Darkroom {
 public:
  explicit ReferenceDarkroom(Size frame) : light_(frame) {}

  Result<> add(const Recipe& recipe, const Curves& curves, const Image<Rgba8>& sample, bool first) override {
    const int side = recipe.supersample;
    light_ = light_from(light_.size(), [&](int x, int y) {
      vec4 sum = first ? vec4(0) : light_(x, y);
      for (int i = 0; i < side * side; ++i)
        sum += recipe.share * fogged(recipe, curves, sample(x * side + i % side, y * side + i / side));
      return sum;
    });
    return {};
  }

  Result<> develop(const Recipe& recipe, const Curves& curves, ImageView<Rgba8> frame) override {
    light_ = light_from(frame.size(), [&](int x, int y) { return with_blur(recipe, light_, x, y); });
    for (const BlurPass& pass : blur_passes(recipe))
      light_ = light_from(frame.size(), [&](int x, int y) { return defocused(pass, light_, x, y); });
    parallel_for(frame.height(), [&](int y) {
      for (int x = 0; x < frame.width(); ++x) frame(x, y) = developed(recipe, curves, light_, x, y);
    });
    return {};
  }

 private:
  Light light_;
};

}  // namespace

std::unique_ptr<Darkroom> reference_darkroom(Size frame) {
  return std::make_unique<ReferenceDarkroom>(frame);
}

}  // namespace oriel
