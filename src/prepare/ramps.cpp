#include "prepare/ramps.hpp"

#include <glm/common.hpp>
#include <optional>

namespace oriel {
namespace {

/// An edge that stretches the picture by less than this share is not worth cutting.
#define least_slope TUNE(SLOPE, 0.15)

vec2 gradient_at(const Image<float>& disparity, Point p, int step) {
  const auto value = [&](int dx, int dy) { return at(disparity, clamped(disparity.size(), p + Point(dx, dy))); };
  return vec2(value(step, 0) - value(-step, 0), value(0, step) - value(0, -step)) / static_cast<float>(2 * step);
}

struct Plateau {
  float distance_px;
  float disparity;
};

/// Walks down the flank of a ramp until it levels out, or until the next ramp begins.
/// `sign` is 1 towards the near side and -1 towards the far side.
std::optional<Plateau> plateau_from(const Image<float>& disparity, const Ramp& ramp, float peak_slope, float sign,
                                    float stride_px, float longest_px) {
  Plateau here{.distance_px = 0, .disparity = at(disparity, ramp.at)};
  float last_slope = peak_slope;
  while (here.distance_px <= longest_px) {
    const float distance_px = here.distance_px + stride_px;
    const float next = interpolated(disparity, vec2(ramp.at) + sign * distance_px * ramp.uphill);
    const float slope = sign * (next - here.disparity) / stride_px;
    peak_slope = std::max(peak_slope, slope);
    const bool level = slope < TUNE(LEVEL, 0.08) * peak_slope;
    const bool settled = last_slope < TUNE(SETTLE, 0.45) * peak_slope && slope > TUNE(SETTLE2, 0.9) * last_slope;
    if (level || settled) return here;
    here = {.distance_px = distance_px, .disparity = next};
    last_slope = slope;
  }
  return std::nullopt;
}

/// The width of the map's typical edge, which is how blurred it is.
float usual_width_px(const std::vector<Ramp>& ramps) {
  std::vector<vec2> widths;
  double weight_left = 0;
  for (const Ramp& ramp : ramps) {
    widths.emplace_back(ramp.near_px + ramp.far_px, ramp.near - ramp.far);
    weight_left += widths.back().y / 2;
  }
  std::ranges::sort(widths, {}, &vec2::x);
  for (const vec2 width : widths) {
    weight_left -= width.y;
    if (weight_left <= 0) return width.x;
  }
  return 0;
}

}  // namespace

std::vector<Ramp> find_ramps(const Image<float>& disparity, float depth_texel_px) {
  const Size size = disparity.size();
  // A map that was enlarged before it came here hides its true resolution, hence the share of the size.
  const float side_px = std::sqrt(static_cast<float>(size.area()));
  const float longest_px = std::min(std::max(TUNE(LONGEST, 6) * depth_texel_px, 0.02f * side_px), 0.1f * side_px);
  const float stride_px = std::max({1.0f, std::min(depth_texel_px, longest_px) / 2, side_px / 2000});
  const int step = static_cast<int>(stride_px);

  Image<float> slopes(size);
  parallel_for(size.height, [&](int y) {
    for (int x = 0; x < size.width; ++x) slopes(x, y) = glm::length(gradient_at(disparity, {x, y}, step));
  });

  std::vector<Ramp> ramps = collect_rows<Ramp>(size.height, [&](int y, std::vector<Ramp>& found) {
    for (int x = 0; x < size.width; ++x) {
      const float slope = slopes(x, y);
      if (slope < least_slope) continue;
      Ramp ramp{.at = {x, y}, .uphill = gradient_at(disparity, {x, y}, step) / slope};
      const auto slope_at = [&](float offset_px) { return interpolated(slopes, vec2(x, y) + offset_px * ramp.uphill); };
      if (slope_at(1) > slope || slope_at(-1) >= slope) continue;
      if (slope_at(2 * stride_px) > slope || slope_at(-2 * stride_px) > slope) continue;

      const auto near = plateau_from(disparity, ramp, slope, 1, stride_px, longest_px);
      const auto far = plateau_from(disparity, ramp, slope, -1, stride_px, longest_px);
      if (!near || !far || near->disparity - far->disparity < cliff_px) continue;
      ramp.near_px = near->distance_px;
      ramp.far_px = far->distance_px;
      ramp.near = near->disparity;
      ramp.far = far->disparity;
      ramp.strength = glm::smoothstep(least_slope, 2 * least_slope, slope);
      found.push_back(ramp);
    }
  });

  const float widest_px = TUNE(WIDEST, 2.5) * usual_width_px(ramps) + 1;
  if (TUNE(LAPS, 0) > 0) std::fprintf(stderr, "ramps %zu usual %.1f\n", ramps.size(), usual_width_px(ramps));
  std::erase_if(ramps, [&](const Ramp& ramp) { return ramp.near_px + ramp.far_px > widest_px; });
  return ramps;
}

}  // namespace oriel
