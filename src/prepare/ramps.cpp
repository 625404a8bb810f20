#include "prepare/ramps.hpp"

#include <glm/common.hpp>
#include <numbers>

#include "core/statistics.hpp"

namespace oriel {
namespace {

/// In the same units as `gentle_slope`. Between the two an edge is cut only in part, so that one that fades
/// leaves no seam.
constexpr float steep_slope = 9;
/// In a blurred map a lower ramp is as often a ripple in the estimate as an outline.
constexpr float least_blurred_jump = 5;
/// No surface is steeper than this, however steadily it goes on.
constexpr float steepest_surface = 12;

/// A ramp has ended where its slope is down to this share of the peak.
constexpr float level_share = 0.03f;
/// The tail of a blur falls faster than to this share from one texel to the next.
constexpr float steady_share = 0.6f;
/// Wider edges than this share of the picture's side are taken for hills.
constexpr float widest_edge = 0.03f;

/// A map along a line of texels. Step k leads from texel k to the next.
struct Profile {
  ImageView<const float> map;
  Point start;
  Point way;

  [[nodiscard]] bool holds(int k) const { return inside(map.size(), start + k * way); }
  [[nodiscard]] float value(int k) const { return at(map, clamped(map.size(), start + k * way)); }
  [[nodiscard]] float step(int k) const { return value(k + 1) - value(k); }
};

/// Where a ramp gives way to a surface.
struct RampEnd {
  int texel;
  float slope;  ///< The surface's own.
};

/// Walks away from the steepest step, uphill if `sign` is 1, until the ramp levels out or the next begins.
RampEnd ramp_end(const Profile& profile, int peak, int sign, int longest, float unit) {
  const float gentle = gentle_slope * unit;
  const float steepest = profile.step(peak);
  float last = steepest;
  for (int k = peak + sign;; k += sign) {
    const int texel = sign > 0 ? k : k + 1;
    // A slope that runs out of the picture only seems to level out, so it is taken to go on.
    if (!profile.holds(texel + sign))
      return {.texel = texel, .slope = std::min(last, steepest_surface * unit)};
    const float slope = profile.step(k);
    const float next = profile.step(k + sign);
    const float third = profile.step(k + 2 * sign);
    const float own = std::max(0.0f, std::min({slope, next, last}));
    const bool is_steady = std::min(next, third) > steady_share * slope;
    if (is_steady && slope < steepest_surface * unit)
      return {.texel = texel, .slope = std::max(0.0f, std::min(own, third))};
    const bool climbs_again = last < steady_share * steepest && slope > 1.1f * last;
    if (slope < level_share * steepest || climbs_again || (slope < gentle && next > steady_share * slope))
      return {.texel = texel, .slope = std::min(own, gentle)};
    if (std::abs(k - peak) > longest) return {.texel = texel, .slope = own};
    last = slope;
  }
}

/// The line through `p` that climbs fastest, and its steeper step beside `p`: -1 or 0.
struct Ascent {
  Point way{0};
  int step = 0;
  float slope = 0;
};

Ascent ascent_at(const Image<float>& disparity, Point p) {
  Ascent best;
  for (const Point way : eight_ways) {
    const float change = at(disparity, clamped(disparity.size(), p + way)) - at(disparity, p);
    const float slope = std::abs(change) * (way.x * way.y == 0 ? 1 : std::numbers::sqrt2_v<float> / 2);
    if (slope > best.slope)
      best = {.way = change > 0 ? way : -way, .step = change > 0 ? 0 : -1, .slope = slope};
  }
  return best;
}

/// `longest` is the most steps from a ramp's steepest to either end.
Sides sides_of_ramp(const Image<float>& disparity, Point p, int longest, float least_jump) {
  const float given = at(disparity, p);
  const Ascent ascent = ascent_at(disparity, p);
  if (ascent.slope == 0) return Sides::single(given);
  const Profile profile{.map = disparity, .start = p, .way = ascent.way};
  int peak = ascent.step;
  const int climb = profile.step(peak + 1) > profile.step(peak - 1) ? 1 : -1;
  while (std::abs(peak) <= longest && profile.step(peak + climb) > profile.step(peak)) peak += climb;

  const float unit = unit_slope(disparity.size()) * glm::length(vec2(ascent.way));
  if (profile.step(peak) <= gentle_slope * unit) return Sides::single(given);
  const RampEnd top = ramp_end(profile, peak, 1, longest, unit);
  const RampEnd foot = ramp_end(profile, peak, -1, longest, unit);
  if (top.texel < 0 || foot.texel > 0) return Sides::single(given);
  const float excess = profile.step(peak) - (top.slope + foot.slope) / 2;
  const float jump = profile.value(top.texel) - profile.value(foot.texel) -
                     top.slope * static_cast<float>(top.texel) + foot.slope * static_cast<float>(foot.texel);
  if (jump < least_jump) return Sides::single(given);
  const float strength = glm::smoothstep(gentle_slope * unit, steep_slope * unit, excess);
  const auto carried_on = [&](RampEnd end) {
    return glm::mix(given, profile.value(end.texel) - end.slope * static_cast<float>(end.texel), strength);
  };
  return Sides::round(given, carried_on(top), carried_on(foot));
}

/// The texels beside a step of more than `least`.
Mask steep_texels(const Image<float>& disparity, float least) {
  const Size size = disparity.size();
  Mask steep(size, 0);
  parallel_for(size.height, [&](int y) {
    const float* const row = disparity.row(y);
    const float* const below = disparity.row(std::min(y + 1, size.height - 1));
    std::uint8_t* const result = steep.row(y);
    for (int x = 0; x < size.width; ++x) {
      const vec2 step(row[std::min(x + 1, size.width - 1)] - row[x], below[x] - row[x]);
      result[x] = glm::dot(step, step) > least * least ? 1 : 0;
    }
  });
  return steep;
}

/// Adds the width of each edge on a line, weighted by its height.
void measure_edges(const Profile& line, int count, float least_step, float least_jump,
                   std::vector<Weighted>& widths) {
  const Point sideways(line.way.y, line.way.x);
  // There is no step before the line or after it, and so no edge runs past either end.
  std::vector<float> padded(count + 1);
  float* const steps = &padded[1];
  const float* const first = &at(line.map, line.start);
  const std::ptrdiff_t stride = line.way.x + line.way.y * line.map.stride();
  for (int k = 0; k + 1 < count; ++k) steps[k] = first[(k + 1) * stride] - first[k * stride];
  const auto measure = [&](int k) {
    const float sign = steps[k] > 0 ? 1 : -1;
    const auto step = [&](int i) { return sign * steps[i]; };
    const float peak = step(k);
    if (step(k - 1) > peak || step(k + 1) >= peak) return;
    float jump = peak;
    bool is_slope = false;
    for (const int way : {-1, 1}) {
      int i = k + way;
      for (; step(i) > 0.1f * peak && step(i) < 1.1f * step(i - way) && step(i) <= peak; i += way)
        jump += step(i);
      is_slope |= std::min(step(i), step(i - way)) > 0.9f * peak;
    }
    if (is_slope) return;
    // A line that meets a blurred edge at a slant finds it wider than it is.
    const auto across = [&](int i) {
      const Profile other{.map = line.map, .start = line.start + i * line.way, .way = sideways};
      return other.value(1) - other.value(-1);
    };
    const float slope = std::hypot(peak, (across(k) + across(k + 1)) / 4);
    if (jump > least_jump) widths.push_back({.value = jump / slope, .weight = jump * peak / slope});
  };
  for_the_few(count - 1, [&](int k) { return std::abs(steps[k]) >= least_step; }, measure);
}

}  // namespace

EdgeSurvey survey_edges(ImageView<const float> map, float per_unit) {
  constexpr int most_lines = 96;
  const Size size = map.size();
  const Point lines(std::min(size.height, most_lines), std::min(size.width, most_lines));
  std::vector widths = collect_rows<Weighted>(lines.x + lines.y, [&](int i, std::vector<Weighted>& found) {
    const bool is_row = i < lines.x;
    const Profile line =
        is_row ? Profile{map, {0, (2 * i + 1) * size.height / (2 * lines.x)}, {1, 0}}
               : Profile{map, {(2 * (i - lines.x) + 1) * size.width / (2 * lines.y), 0}, {0, 1}};
    measure_edges(line, is_row ? size.width : size.height, gentle_slope * unit_slope(size) / per_unit,
                  3 * least_cliff / per_unit, found);
  });
  const auto length = static_cast<float>(lines.x * size.width + lines.y * size.height);
  EdgeSurvey survey{.spacing = length / static_cast<float>(widths.size() + 1)};
  const float widest = std::max(4.0f, widest_edge * side_of(size));
  std::erase_if(widths, [&](const Weighted& width) { return width.value > 2 * widest; });
  if (!widths.empty()) survey.width = std::clamp(weighted_median(widths), 1.0f, widest);
  return survey;
}

Surfaces split_ramps(const Image<float>& disparity, const EdgeSurvey& edges) {
  const auto longest = static_cast<int>(std::ceil(1.5f * edges.width));
  const Mask near_edge =
      dilated(steep_texels(disparity, gentle_slope * unit_slope(disparity.size())), longest);
  Surfaces surfaces(disparity.size());
  parallel_texels(disparity.size(), [&](Point p) {
    at(surfaces, p) =
        at(near_edge, p) != 0
            ? sides_of_ramp(disparity, p, longest, edges.is_blurred() ? least_blurred_jump : least_cliff)
            : Sides::single(at(disparity, p));
  });
  return surfaces;
}

}  // namespace oriel
