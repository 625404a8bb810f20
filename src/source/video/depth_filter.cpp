#include "source/video/depth_filter.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "core/statistics.hpp"

namespace oriel {
namespace {

/// How long a still pixel takes to follow its estimate, and the whole map to return to its own range.
constexpr double pixel_lag_s = 0.25;
constexpr double range_lag_s = 1.5;
// Changes from one frame to the next. Below the first of a pair it is noise, and above the second it is real.
constexpr float noise_levels = 6;
constexpr float motion_levels = 24;
constexpr float noise_depth = 0.12f;
constexpr float motion_depth = 0.3f;
/// There was a cut if less of the picture than this has stayed, or what has stayed is less alike in depth.
constexpr double least_still_share = 0.25;
constexpr double least_correlation = 0.5;

float ramp(float value, float from, float to) { return std::clamp((value - from) / (to - from), 0.0f, 1.0f); }

/// Stretches all but the stray values at each end from 0 to 1. What is unknown is farthest.
void normalise(Image<float>& values) {
  std::vector<float> some;
  const std::ptrdiff_t step = values.size().area() / 20'000 | 1;
  for (std::ptrdiff_t i = 0; i < values.size().area(); i += step)
    if (std::isfinite(values[i])) some.push_back(values[i]);
  if (some.empty()) some.push_back(0);
  const float least = quantile(some, 0.002f);
  const float span = quantile(some, 0.998f) - least;
  const bool flat = !(span > 1e-5f * std::abs(least)) || !std::isnormal(span);
  for (float& value : values.pixels())
    value = flat ? 0.5f : std::isfinite(value) ? std::clamp((value - least) / span, -1.0f, 2.0f) : 0;
}

float colour_motion(Rgba8 a, Rgba8 b) {
  const int change = std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b)});
  return ramp(static_cast<float>(change), noise_levels, motion_levels);
}

struct Stretch {
  double gain;
  double offset;
};

/// What gives `now` the mean and spread of `before` where the picture is still. Nothing after a cut.
/// Least squares would shrink the depth a little with each frame.
std::optional<Stretch> matching(const Image<float>& now, const Image<float>& before,
                                const Image<float>& motion) {
  double weight = 0;
  double a = 0;
  double b = 0;
  double aa = 0;
  double bb = 0;
  double ab = 0;
  for (std::ptrdiff_t i = 0; i < now.size().area(); ++i) {
    const double w = 1 - motion[i];
    weight += w;
    a += w * now[i];
    b += w * before[i];
    aa += w * now[i] * now[i];
    bb += w * before[i] * before[i];
    ab += w * now[i] * before[i];
  }
  if (weight < least_still_share * static_cast<double>(now.size().area())) return std::nullopt;
  a /= weight;
  b /= weight;
  // The floor gives a flat backdrop, which says nothing of the scale, a gain of one.
  constexpr double least_variance = 1e-4;
  aa = aa / weight - a * a + least_variance;
  bb = bb / weight - b * b + least_variance;
  if (ab / weight - a * b + least_variance < least_correlation * std::sqrt(aa * bb)) return std::nullopt;
  const double gain = std::sqrt(bb / aa);
  return Stretch{.gain = gain, .offset = b - gain * a};
}

}  // namespace

const Image<float>& TemporalDepthFilter::filter(Image<float> estimate, ImageView<const Rgba8> picture,
                                                double time_s) {
  normalise(estimate);
  const Size size = estimate.size();
  const bool follows = held_.size() == size;
  if (!follows) seen_ = Image<Rgba8>(size, {});
  Image<float> motion(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const Rgba8 pixel = picture(x * picture.width() / size.width, y * picture.height() / size.height);
      motion(x, y) = colour_motion(pixel, std::exchange(seen_(x, y), pixel));
    }
  }

  const double elapsed_s = time_s - std::exchange(time_s_, time_s);
  if (const std::optional<Stretch> match = follows ? matching(estimate, held_, motion) : std::nullopt) {
    const auto follow = static_cast<float>(1 - std::exp(-elapsed_s / pixel_lag_s));
    const auto relax = static_cast<float>(1 - std::exp(-elapsed_s / range_lag_s));
    for (std::ptrdiff_t i = 0; i < size.area(); ++i) {
      const auto matched = static_cast<float>(match->gain * estimate[i] + match->offset);
      const float change = matched - held_[i];
      const float trust = std::max({follow, motion[i], ramp(std::abs(change), noise_depth, motion_depth)});
      estimate[i] = std::lerp(held_[i] + trust * change, estimate[i], relax);
    }
  }
  for (float& value : estimate.pixels()) value = std::clamp(value, 0.0f, 1.0f);
  held_ = std::move(estimate);
  return held_;
}

}  // namespace oriel
