#include "prepare/unmix.hpp"

namespace oriel {
namespace {

// The usual errors, in levels.
constexpr float fill_error_per_grain = 1.5f;
constexpr float foreground_error = 12;
constexpr float sensor_grain = 2;
/// Of an alpha of a half.
constexpr float alpha_error = 0.15f;
/// The foreground's colour may lie this far from the background's: a share of the guess's distance, or in
/// levels.
constexpr float farthest_share = 1.25f;
constexpr float farthest_levels = 100;
// What is wrongly left in the ground traces the outline in colours that the ground does not have, and so
// shows far more than a fill that is as wrong. These bound its likely error, and how far it is moved from the
// fill.
constexpr float most_ground_error = 16;
constexpr float most_ground_shift = 20;
/// With less alpha than this there is less to get wrong, and the ground may move farther.
constexpr float doubtful_alpha = 0.2f;

float squared(float value) { return value * value; }

/// The variances, in levels, of what a texel's colour may differ by from the composite of the guesses.
struct Variances {
  float behind;  ///< Because the fill is wrong.
  float front;   ///< Because the foreground's colour is, or something too faint to have alpha is there.
  float alpha;   ///< Because alpha is. That acts only along the line between the two colours.
};

Variances variances_of(const MatteTexel& texel, float grain, float contrast) {
  const float alpha = static_cast<float>(texel.foreground.a) / 255;
  return {.behind = squared((1 - alpha) * fill_error_per_grain * grain),
          .front = squared(alpha * foreground_error) + squared(std::max<float>(texel.ground.stray, 1)),
          .alpha = squared(contrast * alpha_error) * alpha * (1 - alpha) * 4};
}

}  // namespace

std::optional<Rgba8> visible_background(const MatteTexel& texel) {
  const float alpha = static_cast<float>(texel.foreground.a) / 255;
  const vec3 change = (rgb(texel.seen) - rgb(texel.foreground)) / (1 - alpha);
  // A texel that is left to the fill also takes its context away, so that error counts double.
  const Variances variances =
      variances_of(texel, 2 * std::max<float>(texel.ground.grain, 1), glm::length(change));
  const float left_in_ground = std::sqrt(squared(alpha * foreground_error) + variances.alpha) / (1 - alpha);
  if (variances.behind <= variances.front + variances.alpha || left_in_ground > most_ground_error)
    return std::nullopt;
  return to_texel(rgb(texel.foreground) + change);
}

void unmix(const MatteTexel& texel, Rgba8& front, Rgba8& behind) {
  const vec3 mixed = rgb(texel.seen);
  const float guess = static_cast<float>(front.a) / 255;
  const vec3 axis = rgb(front) - rgb(behind);
  const vec3 excess = mixed - glm::mix(rgb(behind), rgb(front), guess);
  const vec3 along = axis * glm::dot(excess, axis) / (length_squared(axis) + 1);
  // On plain ground even a level or two that stayed behind would trace the outline as a ghost.
  Variances variances = variances_of(
      texel, std::max(0.0f, static_cast<float>(texel.ground.grain) - sensor_grain), glm::length(axis));
  variances.front += length_squared(excess / 2.0f);
  const vec3 from_behind =
      variances.behind * (along / (variances.behind + variances.front + variances.alpha) +
                          (excess - along) / (variances.behind + variances.front));
  const vec3 shift = from_behind / (1 - guess);
  const float excess_share = glm::length(shift) * std::min(guess / doubtful_alpha, 1.0f) / most_ground_shift;
  behind = to_texel(rgb(behind) + shift / std::max(1.0f, excess_share), behind.a);

  // The front's colour stays in gamut, and about as far from the background as it was guessed to be.
  const vec3 back = rgb(behind);
  float least_alpha =
      glm::length(mixed - back) / std::max(farthest_share * glm::length(rgb(front) - back), farthest_levels);
  for (int c = 0; c < 3; ++c) {
    const float change = mixed[c] - back[c];
    if (change != 0) least_alpha = std::max(least_alpha, change / ((change > 0 ? 255 : 0) - back[c]));
  }
  const std::uint8_t level = std::max(front.a, to_level(std::ceil(255 * least_alpha)));
  if (level > 0) front = to_texel(back + (mixed - back) * (255.0f / static_cast<float>(level)), level);
}

}  // namespace oriel
