#include "prepare/matte.hpp"

#include <glm/common.hpp>
#include <glm/matrix.hpp>
#include <limits>
#include <optional>

namespace oriel {
namespace {

/// Sensor noise and compression, as a squared distance between colours.
#define noise_variance TUNE(NOISE, 30)

/// The least alpha of a stray texel. `unmix` raises it as far as the texel needs.
constexpr float stray_alpha = 0.1f;

struct Samples {
  std::array<vec3, 9> colours;
  int count = 0;
};

/// Colours of one surface, from a fan that opens from `apex` along `way`.
template <class OnSurface>
Samples fan_samples(const Sheet& sheet, vec2 apex, vec2 way, float first_px, float spacing_px, const OnSurface& on_surface) {
  const vec2 side(-way.y, way.x);
  Samples samples;
  for (int row = 0; row < 3; ++row) {
    const float distance_px = first_px + spacing_px * static_cast<float>(row);
    for (const float turn : {0.0f, -0.7f, 0.7f}) {
      const Point p = texel_near(sheet.size(), apex + distance_px * (way + turn * side));
      if (on_surface(at(sheet.disparity, p))) samples.colours[samples.count++] = rgb(at(sheet.colour, p));
    }
  }
  return samples;
}

/// The colours of the far surface round about.
struct Background {
  vec3 mean{0};
  float variance = 0;  ///< Summed over the channels.
  mat3 precision{0};   ///< The inverse of the covariance.
};

Background background_of(const Samples& samples) {
  Background result;
  const float share = 1 / static_cast<float>(samples.count);
  for (int i = 0; i < samples.count; ++i) result.mean += share * samples.colours[i];
  mat3 covariance(0);
  for (int i = 0; i < samples.count; ++i)
    covariance += glm::outerProduct(share * (samples.colours[i] - result.mean), samples.colours[i] - result.mean);
  result.variance = covariance[0][0] + covariance[1][1] + covariance[2][2];
  // So few samples miss some of the variation, in every direction.
  result.precision = glm::inverse(TUNE(FARV, 3) * covariance + mat3(noise_variance + TUNE(ISO, 0.15) * result.variance));
  return result;
}

struct Estimate {
  float alpha = 0;
  float variance = std::numeric_limits<float>::infinity();
  vec3 foreground{0};
};

/// Where `seen` lies between the background and the foreground colour that explains it best. Differences
/// count for less along the directions in which the background varies anyway.
Estimate alpha_by_colour(vec3 seen, const Samples& near, const Background& far) {
  Estimate best;
  for (int i = 0; i < near.count; ++i) {
    const vec3 axis = near.colours[i] - far.mean;
    const vec3 weighted = far.precision * axis;
    const float contrast = glm::dot(axis, weighted) + 1e-3f;
    const float alpha = std::clamp(glm::dot(seen - far.mean, weighted) / contrast, 0.0f, 1.0f);
    const vec3 misfit = seen - far.mean - alpha * axis;
    const float variance = (1 + TUNE(MISFIT, 1) * glm::dot(misfit, far.precision * misfit)) / contrast;
    if (variance < best.variance) best = {.alpha = alpha, .variance = variance, .foreground = near.colours[i]};
  }
  return best;
}

/// The direction from near to far, from the sheet round a texel of the outline.
vec2 outward_at(const Sheet& sheet, Point outline, float middle, int stride_px) {
  vec2 sum(0);
  for (const int distance_px : {1, stride_px + 1})
    for (const Point way : eight_ways)
      if (at(sheet.disparity, clamped(sheet.size(), outline + way * distance_px)) < middle) sum += vec2(way);
  return sum == vec2(0) ? vec2(1, 0) : glm::normalize(sum);
}

/// Whether a texel has fine detail that the background farther out lacks: the tip of a hair, or the line
/// that sharpening draws round an object. Left on the background, these would be a ghost of the outline.
bool is_stray(const Sheet& sheet, const MatteTexel& texel, vec2 outward, const MatteScale& scale) {
  const float middle = (texel.near + texel.far) / 2;
  const vec2 side(-outward.y, outward.x);
  const float step_px = TUNE(SST, 2.5) * scale.grow_px;
  // Negative where the stencil touches the near surface.
  const auto detail_at = [&](vec2 position) {
    const Point p = texel_near(sheet.size(), position);
    vec3 surround(0);
    for (const vec2 way : {outward + side, outward - side, outward}) {
      const Point q = texel_near(sheet.size(), position + step_px * way);
      if (at(sheet.disparity, q) > middle) return -1.0f;
      surround += rgb(at(sheet.colour, q)) / 3.0f;
    }
    return length_squared(rgb(at(sheet.colour, p)) - surround);
  };
  const float own = texel.outside_px < scale.reach_px * TUNE(FRW, 0.13) - 1 ? 1e9f : detail_at(texel.at);
  if (own < TUNE(SMIN, 60) + TUNE(SDIST, 30) * texel.outside_px / scale.grow_px) return false;
  float usual = 0;
  for (const vec2 way : {outward, 1.3f * outward, outward + side / 2.0f, outward - side / 2.0f, outward + side, outward - side}) {
    const float detail = detail_at(vec2(texel.outline) + scale.reach_px * way);
    if (detail < 0) return false;
    usual += detail / 6;
  }
  return own > TUNE(SRAT, 5) * usual && usual < (own > 1e8f ? TUNE(SMAX2, 600) : TUNE(SMAX, 150));
}

void estimate(MatteTexel& texel, const Sheet& sheet, const MatteScale& scale) {
  const vec3 seen = rgb(at(sheet.colour, texel.at));
  const float middle = (texel.near + texel.far) / 2;
  const float unit_px = scale.grow_px * TUNE(UNIT, 1.5);
  const vec2 outward = texel.outside_px > 2 ? glm::normalize(vec2(texel.at - texel.outline))
                                            : outward_at(sheet, texel.outline, middle, static_cast<int>(unit_px + 1));
  const auto is_near = [&](float disparity) { return disparity > middle; };
  const auto is_far = [&](float disparity) { return disparity <= middle; };

  // Without help from colour, the near surface is grown a little: a sliver of background that moves with
  // it is far less visible than a sliver of it left on the background.
  const float prior = std::clamp(0.5f + (scale.grow_px - texel.outside_px) / (TUNE(FEATHER, 1.5) * unit_px), 0.0f, 1.0f);
  const float off_outline = std::abs(texel.outside_px) / scale.reach_px;
  const float prior_variance = TUNE(PVAR, 0.05) * std::max(0.0f, 1 - off_outline) * (texel.outside_px < 0 ? TUNE(PIN, 0.5) : 1.0f);

  Samples near = fan_samples(sheet, texel.outline, -outward, TUNE(NF, 1.5) * unit_px, TUNE(NS, 1.0) * unit_px, is_near);
  if (near.count == 0) near.colours[near.count++] = rgb(at(sheet.colour, texel.outline));
  Estimate best{.foreground = near.colours[0]};
  const Samples far = fan_samples(sheet, texel.outline, outward, scale.reach_px * TUNE(FF, 0.7), scale.reach_px * TUNE(FS, 0.25), is_far);
  if (far.count >= 3) best = alpha_by_colour(seen, near, background_of(far));
  if (texel.outside_px < TUNE(NARROW, 2.5) * unit_px) {
    const Samples close = fan_samples(sheet, texel.outline, outward, TUNE(CF, 2.5) * unit_px, TUNE(CS, 0.7) * unit_px, is_far);
    if (close.count >= 3) {
      Estimate other = alpha_by_colour(seen, near, background_of(close));
      other.variance *= TUNE(CLOSEV, 1.5);
      if (other.variance < best.variance) best = other;
    }
  }

  const float odds = prior_variance / best.variance;
  const float trust = odds * odds / (1 + odds * odds);
  const float alpha = glm::mix(prior, best.alpha, trust);
  texel.alpha = std::clamp((alpha - TUNE(ACUT, 0.04)) / (1 - TUNE(ACUT, 0.04) - TUNE(ACUT1, 0.1)), 0.0f, 1.0f);
  texel.foreground = glm::mix(seen, best.foreground, trust);
  texel.certainty = trust;

  texel.stray = texel.outside_px > 0 && is_stray(sheet, texel, outward, scale);
  if (!texel.stray) return;
  texel.certainty = 1;
  if (texel.alpha >= stray_alpha) return;
  texel.foreground = glm::mix(seen, texel.foreground, texel.alpha / stray_alpha);
  texel.alpha = stray_alpha;
}

}  // namespace

void estimate_matte(std::vector<MatteTexel>& texels, const Sheet& sheet, const MatteScale& scale) {
  parallel_each(texels, [&](MatteTexel& texel) { estimate(texel, sheet, scale); });
}

void unmix(Rgba8 seen, float certainty, Rgba8& front, Rgba8& behind) {
  const vec3 mixed = rgb(seen);
  const float guess = static_cast<float>(front.a) / 255;
  const vec3 excess = mixed - glm::mix(rgb(behind), rgb(front), guess);
  const float share = (1 - guess) / (guess * guess * (TUNE(FVAR, 2) + TUNE(FABS, 100) * certainty * certainty) + (1 - guess) * (1 - guess));
  behind = to_texel(rgb(behind) + share * excess, behind.a);

  const vec3 back = rgb(behind);
  // The front's colour stays in gamut, and about as far from the background as it was guessed to be.
  float least_alpha = std::min(1.0f, glm::length(mixed - back) / std::max(1.25f * glm::length(rgb(front) - back), TUNE(FDEV, 100)));
  for (int c = 0; c < 3; ++c) {
    const float change = mixed[c] - back[c];
    if (change != 0) least_alpha = std::max(least_alpha, change / ((change > 0 ? 255 : 0) - back[c]));
  }
  const std::uint8_t level = std::max(front.a, to_level(std::ceil(255 * least_alpha)));
  if (level > 0) front = to_texel(back + (mixed - back) * (255.0f / static_cast<float>(level)), level);
}

}  // namespace oriel
