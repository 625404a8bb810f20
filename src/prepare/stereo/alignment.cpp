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

}  // namespace oriel
