#include "logic/render_scale.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "core/statistics.hpp"

namespace oriel::viewer {
namespace {

/// Few, so that buffers are seldom made anew.
constexpr std::array scale_steps{1.0f, 0.85f, 0.7f, 0.6f, 0.5f, 0.4f, 0.33f, 0.25f};
constexpr int last_step = scale_steps.size() - 1;

/// The sharpest step whose frames take at most `allowed_s(scale)`.
template <class Allowed>
int sharpest_step(double full_size_s, const Allowed& allowed_s) {
  const auto fits = [&](float scale) { return full_size_s * scale * scale <= allowed_s(scale); };
  return std::min(static_cast<int>(std::ranges::find_if(scale_steps, fits) - scale_steps.begin()), last_step);
}

}  // namespace

float RenderScale::moving() const { return scale_steps[step_]; }

float RenderScale::resting() const {
  return scale_steps[std::min(step_, sharpest_step(full_size_s_, [](float) { return 0.3; }))];
}

void RenderScale::record(double draw_s, double interval_s) {
  // The median of a few frames, so that one stall changes nothing; fewer when each is a long wait.
  recent_s_.push_back(static_cast<float>(draw_s));
  const bool waited_long = recent_s_.size() >= 3 && std::reduce(recent_s_.begin(), recent_s_.end()) > 0.3f;
  if (recent_s_.size() < 15 && !waited_long) return;
  full_size_s_ = quantile(recent_s_, 0.5f) / (moving() * moving());
  recent_s_.clear();

  // More than 60 frames a second is not worth any blur, nor more than 30 the loss of half the resolution.
  const auto allowed_s = [&](float scale) {
    return 0.8 * std::max(interval_s, scale > 0.5f ? 1 / 60.0 : 1 / 30.0);
  };
  // Going up needs room to spare, or the scale would swing between two steps.
  const int needed = sharpest_step(full_size_s_, allowed_s);
  step_ = needed > step_ ? needed : std::min(step_, sharpest_step(1.25 * full_size_s_, allowed_s));
}

}  // namespace oriel::viewer
