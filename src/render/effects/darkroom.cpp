#include "render/effects/darkroom.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/gtc/color_space.hpp>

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

Recipe recipe_of(const Effects& effects, float sharp_nearness, int sample_count, Size frame) {
  const Rgba8 fog = effects.fog_colour;
  const vec3 tint(std::exp2(0.5f * effects.warmth), 1, std::exp2(-0.8f * effects.warmth));
  const float widest_px = effects.defocus / 100 * static_cast<float>(std::max(frame.width, frame.height));
  // The blur is scaled so that the end of the scene which is farther from focus gets all of it.
  const float farthest_from_focus = std::max(sharp_nearness, 1 - sharp_nearness);
  return {.fog_light = glm::convertSRGBToLinear(vec3(fog.r, fog.g, fog.b) / 255.0f),
          .fog = effects.fog,
          .gain = std::exp2(effects.exposure_stops) / glm::dot(tint, luminance_weights) * tint,
          .saturation = effects.saturation,
          .vignette = effects.vignette,
          .distortion = effects.distortion,
          .fringes = effects.fringes / 100,
          .sharp_nearness = sharp_nearness,
          .blur_px = widest_px / farthest_from_focus,
          .share = 1 / static_cast<float>(sample_count * effects.supersample * effects.supersample),
          .supersample = effects.supersample,
          .bends = effects.distortion != 0 || effects.fringes != 0 ? 1 : 0};
}

Curves curves_of(float contrast) {
  constexpr float middle_grey = 0.18f;
  Curves curves{};
  for (int i = 0; i < std::ssize(curves.light); ++i)
    curves.light[i] = glm::convertSRGBToLinear(vec3(static_cast<float>(i) / 255)).x;
  for (int i = 0; i < Curves::steps; ++i) {
    const float root = static_cast<float>(i) / (Curves::steps - 1);
    // An S through black, middle grey and white, so that contrast clips nothing.
    const float light = root * root;
    const float graded = light < middle_grey
                             ? middle_grey * std::pow(light / middle_grey, contrast)
                             : 1 - (1 - middle_grey) * std::pow((1 - light) / (1 - middle_grey), contrast);
    curves.level[i] = 255 * glm::convertLinearToSRGB(vec3(graded), 2.4f).x;
  }
  return curves;
}

std::vector<BlurPass> blur_passes(const Recipe& recipe) {
  const float widest_px = recipe.blur_px * std::max(recipe.sharp_nearness, 1 - recipe.sharp_nearness);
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
