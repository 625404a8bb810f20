#include "prepare/stereo/alignment.hpp"

#include <glm/mat4x4.hpp>
#include <glm/matrix.hpp>

#include "core/statistics.hpp"

namespace oriel {
namespace {

/// What each of height, roll, zoom and keystone adds to how much lower the right eye sees a tie.
glm::vec4 terms_of(const TiePoint& tie, Size size, bool is_panorama) {
  const vec2 p = from_centre({tie.right.x, tie.left.y}, size);
  return is_panorama ? glm::vec4(1, 0, 0, 0) : glm::vec4(1, p.x, p.y, p.x * p.y);
}

float drop_px(const TiePoint& tie) { return tie.right.y - static_cast<float>(tie.left.y); }

vec3 gain_between(const EyePair& eyes, const std::vector<TiePoint>& ties) {
  vec3 left(1);
  vec3 right(1);
  for (const TiePoint& tie : ties) {
    for (const Point way : eight_ways) {
      left += rgb(at(eyes.left, tie.left + 2 * way));
      right += rgb(at(eyes.right, texel_near(eyes.right.size(), tie.right + vec2(2 * way))));
    }
  }
  return left / right;
}

}  // namespace

EyeAlignment fit_alignment(const EyePair& eyes, std::vector<TiePoint>& ties, bool is_panorama) {
  if (ties.empty()) return {};
  const Size size = eyes.left.size();
  const float width = extent_of(size).x;
  // Cauchy's weights, narrowed step by step so that the fit finds the many ties that agree.
  constexpr float finest_px = 0.15f;
  constexpr int rounds = 16;
  constexpr float stiffness = 1e-3f;  // Keeps at 0 what a few ties in one place cannot tell.
  glm::vec4 fit(quantile(parallel_map(ties, drop_px), 0.5f), 0, 0, 0);
  const auto miss_px = [&](const TiePoint& tie) {
    return drop_px(tie) - glm::dot(fit, terms_of(tie, size, is_panorama));
  };
  float scale_px = width / 100;
  for (int round = 0; round < rounds; ++round, scale_px = std::max(finest_px, 0.6f * scale_px)) {
    glm::mat4 normal(stiffness);
    glm::vec4 pull(0);
    for (const TiePoint& tie : ties) {
      const glm::vec4 terms = terms_of(tie, size, is_panorama);
      const float miss = miss_px(tie) / scale_px;
      const float weight = 1 / (1 + miss * miss);
      normal += weight * glm::outerProduct(terms, terms);
      pull += weight * drop_px(tie) * terms;
    }
    fit = glm::inverse(normal) * pull;
  }
  std::erase_if(ties,
                [&](const TiePoint& tie) { return std::abs(miss_px(tie)) > std::max(0.7f, width / 1500); });

  // Less than this is the ties' own error, and no reason to resample.
  constexpr float least_px = 0.1f;
  if (glm::dot(glm::abs(fit), glm::vec4(1, 0.5f, 0.5f, 0.25f)) < least_px) fit = glm::vec4(0);
  fit /= width;
  return {.shift = {0, fit[0]},
          .roll = fit[1],
          .zoom = fit[2],
          .keystone = fit[3],
          .gain = gain_between(eyes, ties)};
}

Image<Rgba8> with_heights_matched(ImageView<const Rgba8> right, const std::vector<TiePoint>& ties) {
  constexpr int cell_px = 32;
  constexpr float spread_sides = 0.04f;
  constexpr float most_drop_px = 1.5f;
  constexpr float resting_weight = 0.2f;  // Keeps still what has no tie near it.
  const Size size = right.size();
  const float spread_px = spread_sides * side_of(size);
  Image<float> drops({.width = size.width / cell_px + 2, .height = size.height / cell_px + 2});
  parallel_texels(drops.size(), [&](Point cell) {
    vec2 sums(0, resting_weight);
    for (const TiePoint& tie : ties) {
      const float spreads = glm::distance(vec2(cell * cell_px), tie.right) / spread_px;
      if (spreads < 3 && std::abs(drop_px(tie)) < most_drop_px)
        sums += std::exp(-spreads * spreads / 2) * vec2(drop_px(tie), 1);
    }
    at(drops, cell) = sums.x / sums.y;
  });
  Image<Rgba8> matched(size);
  parallel_texels(size, [&](Point p) {
    const float drop = interpolated(drops, vec2(p) / float{cell_px});
    const float whole = std::floor(drop);
    const Point above = p + Point(0, whole);
    at(matched, p) = to_texel(glm::mix(rgb(at(right, clamped(size, above))),
                                       rgb(at(right, clamped(size, above + Point(0, 1)))), drop - whole));
  });
  return matched;
}

}  // namespace oriel
