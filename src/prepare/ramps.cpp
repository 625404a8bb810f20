#include "prepare/ramps.hpp"

#include <glm/common.hpp>
#include <optional>

#include "core/statistics.hpp"

namespace oriel {
namespace {

/// An edge that stretches the picture by less than this share is not worth cutting.
constexpr float least_slope = 0.2f;

vec2 gradient_at(const Image<float>& disparity, Point p, int step) {
  const auto value = [&](int dx, int dy) {
    return at(disparity, clamped(disparity.size(), p + Point(dx, dy)));
  };
  return vec2(value(step, 0) - value(-step, 0), value(0, step) - value(0, -step)) /
         static_cast<float>(2 * step);
}

struct Walk {
  float stride_px;
  float longest_px;
  bool stops_at_shoulders;  ///< Whether a ramp may end where the slope only eases.
};

/// Whether a walk along `way` has left the picture head-on.
bool runs_out(Size size, vec2 position, vec2 way) {
  const vec2 excess = position - vec2(texel_near(size, position));
  return glm::dot(excess, way) > std::max(0.75f, 0.8f * glm::length(excess));
}

/// Walks down the flank of a ramp until it levels out, or until the next ramp begins.
/// `sign` is 1 towards the near side and -1 towards the far side.
std::optional<Plateau> plateau_from(const Image<float>& disparity, const Ramp& ramp, float sign,
                                    const Walk& walk) {
  const auto distance_px = [&](int step) { return static_cast<float>(step) * walk.stride_px; };
  const auto position = [&](int step) { return vec2(ramp.at) + sign * distance_px(step) * ramp.uphill; };
  const auto slope_after = [&](int step) {
    return sign * (interpolated(disparity, position(step + 1)) - interpolated(disparity, position(step))) /
           walk.stride_px;
  };
  float last_slope = ramp.peak_slope;
  for (int step = 0; distance_px(step) <= walk.longest_px; ++step) {
    // A slope that runs out of the picture only seems to level out, so it is taken to go on.
    if (runs_out(disparity.size(), position(step + 1), sign * ramp.uphill))
      return Plateau{
          .distance_px = distance_px(step), .disparity = at(disparity, ramp.at), .slope = last_slope};
    const float slope = slope_after(step);
    const bool level = slope < 0.08f * ramp.peak_slope;
    const bool shoulder = last_slope < 0.6f * ramp.peak_slope && slope > 0.7f * last_slope;
    if (level || (shoulder && walk.stops_at_shoulders)) {
      // The gentlest stretch round here is the surface's own slope; a steeper one is blur or another edge.
      const float own =
          std::clamp(std::min({last_slope, slope, slope_after(step + 1), slope_after(step + 2)}), 0.0f, 0.6f);
      return Plateau{.distance_px = distance_px(step),
                     .disparity = interpolated(disparity, position(step)) - sign * own * distance_px(step),
                     .slope = own};
    }
    last_slope = slope;
  }
  return std::nullopt;
}

/// The ramp that is steepest at `p`, if there is one.
std::optional<Ramp> ramp_at(const Image<float>& disparity, Point p, const Walk& walk) {
  const int step = static_cast<int>(walk.stride_px);
  const vec2 gradient = gradient_at(disparity, p, step);
  const float slope = glm::length(gradient);
  if (slope < least_slope) return std::nullopt;
  Ramp ramp{.at = p, .uphill = gradient / slope, .peak_slope = slope};
  const auto slope_at = [&](float offset_px) {
    return glm::dot(
        gradient_at(disparity, texel_near(disparity.size(), vec2(p) + offset_px * ramp.uphill), step),
        ramp.uphill);
  };
  if (slope_at(1) > slope || slope_at(-1) >= slope) return std::nullopt;
  if (slope_at(2 * walk.stride_px) > slope || slope_at(-2 * walk.stride_px) > slope) return std::nullopt;

  const auto near = plateau_from(disparity, ramp, 1, walk);
  const auto far = plateau_from(disparity, ramp, -1, walk);
  if (!near || !far) return std::nullopt;
  ramp.near = *near;
  ramp.far = *far;
  return ramp.jump() > cliff_px && ramp.strength() > 0 ? std::optional(ramp) : std::nullopt;
}

/// Looks at one row in `row_step`, staggered so that a level edge is not missed.
std::vector<Ramp> ramps_in(const Image<float>& disparity, const Walk& walk, int row_step) {
  return collect_rows<Ramp>(disparity.height() / row_step, [&](int row, std::vector<Ramp>& found) {
    for (int x = 0; x < disparity.width(); ++x)
      if (const auto ramp = ramp_at(disparity, {x, row * row_step + (x / 16 % row_step)}, walk))
        found.push_back(*ramp);
  });
}

/// The median of `measure` over the ramps, weighted by their height.
template <class Measure>
float usual(const std::vector<Ramp>& ramps, const Measure& measure) {
  std::vector<Weighted> samples;
  samples.reserve(ramps.size());
  for (const Ramp& ramp : ramps) samples.push_back({.value = measure(ramp), .weight = ramp.jump()});
  return weighted_median(std::move(samples));
}

/// Blur takes more from a thin thing's height than from the steepness of its flanks, so a ramp that is
/// steeper than its height explains gets the height back. The same goes for a narrow gap.
void restore_thin_things(std::vector<Ramp>& ramps, const Image<float>& disparity) {
  const float blur_px = usual(ramps, [](const Ramp& ramp) { return ramp.jump() / ramp.peak_slope; });
  parallel_each(ramps, [&](Ramp& ramp) {
    const float lost = std::clamp(ramp.peak_slope * blur_px - ramp.jump(), 0.0f, ramp.jump() / 2);
    const auto falls_back = [&](const Plateau& side, float sign) {
      const vec2 beyond = vec2(ramp.at) + sign * (side.distance_px + blur_px / 2) * ramp.uphill;
      return sign * (side.disparity - interpolated(disparity, beyond)) > 0.05f * ramp.jump();
    };
    const bool ridge = falls_back(ramp.near, 1);
    const bool gap = falls_back(ramp.far, -1);
    ramp.thin = ridge && lost > 0;
    if (ridge) ramp.near.disparity += gap ? lost / 2 : lost;
    if (gap) ramp.far.disparity -= ridge ? lost / 2 : lost;
  });
}

/// Each ramp measured its plateaus alone, and their disagreement would make a straight outline wavy.
void even_along_edges(std::vector<Ramp>& ramps, Size size, int usual_radius_px) {
  constexpr std::int32_t none = -1;
  Image<std::int32_t> index(size, none);
  for (const Ramp& ramp : ramps) at(index, ramp.at) = static_cast<std::int32_t>(&ramp - ramps.data());
  ramps = parallel_map(ramps, [&](Ramp ramp) {
    const vec2 along = perpendicular(ramp.uphill);
    const Point sideways = std::abs(along.x) > std::abs(along.y) ? Point(0, 1) : Point(1, 0);
    const auto fields = [](const Plateau& side) {
      return glm::vec4(side.distance_px, side.disparity, side.slope, 1);
    };
    glm::vec4 near = fields(ramp.near);
    glm::vec4 far = fields(ramp.far);
    // A thin thing's depth is the least sure, and a wobble in it the plainest to see.
    const int radius_px = ramp.thin ? 6 * usual_radius_px : usual_radius_px;
    const float tolerance = (ramp.thin ? 0.5f : 0.25f) * ramp.jump();
    for (int step = -radius_px; step <= radius_px; step += 1 + radius_px / 8) {
      const Point centre = texel_near(size, vec2(ramp.at) + static_cast<float>(step) * along);
      for (const int offset : {0, -1, 1, -2, 2}) {
        const std::int32_t found = at(index, clamped(size, centre + offset * sideways));
        if (found == none || glm::dot(ramps[found].uphill, ramp.uphill) < 0.5f) continue;
        const Ramp& other = ramps[found];
        if (std::abs(other.near.disparity - ramp.near.disparity) < tolerance) near += fields(other.near);
        if (std::abs(other.far.disparity - ramp.far.disparity) < tolerance) far += fields(other.far);
        break;
      }
    }
    ramp.near = {.distance_px = near.x / near.w, .disparity = near.y / near.w, .slope = near.z / near.w};
    ramp.far = {.distance_px = far.x / far.w, .disparity = far.y / far.w, .slope = far.z / far.w};
    return ramp;
  });
}

}  // namespace

float Ramp::strength() const {
  return glm::smoothstep(least_slope, 2 * least_slope, peak_slope - (near.slope + far.slope) / 2);
}

float usual_ramp_px(const Image<float>& disparity, float depth_texel_px) {
  const float side_px = std::sqrt(static_cast<float>(disparity.size().area()));
  // A map that was enlarged before it came here hides its true resolution, hence the share of the size.
  const float longest_px = std::clamp(6 * depth_texel_px, 0.02f * side_px + 2, 0.1f * side_px + 2);
  const Walk walk{.stride_px = std::max(1.0f, std::min(depth_texel_px, longest_px) / 2),
                  .longest_px = longest_px,
                  .stops_at_shoulders = false};
  const std::vector<Ramp> ramps = ramps_in(disparity, walk, 1 + static_cast<int>(side_px / 400));
  return ramps.empty() ? 0 : usual(ramps, [](const Ramp& ramp) { return ramp.width_px(); });
}

std::vector<Ramp> find_ramps(const Image<float>& disparity, float usual_px) {
  const Walk walk{
      .stride_px = std::max(1.0f, usual_px / 9), .longest_px = 1.5f * usual_px, .stops_at_shoulders = true};
  std::vector<Ramp> ramps = ramps_in(disparity, walk, 1);
  std::erase_if(ramps, [&](const Ramp& ramp) { return ramp.width_px() > 2.2f * usual_px; });
  if (ramps.empty()) return ramps;
  restore_thin_things(ramps, disparity);
  even_along_edges(ramps, disparity.size(), static_cast<int>(0.4f * usual_px));
  return ramps;
}

}  // namespace oriel
