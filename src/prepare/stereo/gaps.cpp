#include "prepare/stereo/gaps.hpp"

#include <span>
#include <tuple>
#include <utility>

#include "core/statistics.hpp"

namespace oriel {
namespace {

/// `hidden_way` is the way along the row from a near thing to what it hides from the other eye.
void grow_along(std::span<float> disparity, const Rgba8* colours, int hidden_way, int reach_px) {
  constexpr int sample_px = 4;
  constexpr float least_levels = 8;  // By which a pixel must be more like the near side.
  const auto length = static_cast<int>(disparity.size());
  each_gap(disparity.data(), length, [&](int begin, int end) {
    if (begin < sample_px || end + sample_px > length) return;
    const float step = std::abs(disparity[begin - 1] - disparity[end]);
    if (step <= 2 * same_surface_px) return;
    const int way = disparity[begin - 1] > disparity[end] ? 1 : -1;
    const int first = way > 0 ? begin : end - 1;
    const auto colour_from = [&](int from, int towards) {
      return towards > 0 ? mean_colour(colours, from, from + sample_px)
                         : mean_colour(colours, from + 1 - sample_px, from + 1);
    };
    const int seen_px = std::min(end - begin, reach_px);
    const vec3 near = colour_from(first - way, -way);
    const vec3 far = colour_from(first + way * seen_px, way);
    const int room_px = std::min(seen_px, end - begin - (way == hidden_way ? rounded(step) : 0));
    int best_px = 0;
    float best = 0;
    float sum = 0;
    for (int i = 0; i < room_px; ++i) {
      const vec3 own = rgb(colours[first + way * i]);
      sum += glm::distance(own, far) - 2 * glm::distance(own, near) - least_levels;
      if (sum > best) std::tie(best, best_px) = std::pair(sum, i + 1);
    }
    for (int i = 0; i < best_px; ++i) disparity[first + way * i] = disparity[first - way];
  });
}

/// For each pixel, the first known value that is met on going up, or with `step` -1 down.
Image<float> known_in_column(const Image<float>& disparity, int step) {
  Image<float> found = disparity.clone();
  for (int y = step > 0 ? 1 : found.height() - 2; y >= 0 && y < found.height(); y += step)
    std::transform(found.row(y), found.row(y) + found.width(), found.row(y - step), found.row(y),
                   [](float own, float before) { return std::isnan(own) ? before : own; });
  return found;
}

/// The far end of the highest known things, given the first known value down each column. What is blank above
/// them is most often the sky, or a wall.
float backdrop_of(const Image<float>& below) {
  std::vector<float> skyline;
  std::copy_if(below.row(0), below.row(0) + below.width(), std::back_inserter(skyline),
               [](float value) { return !std::isnan(value); });
  return quantile(std::move(skyline), 0.05f);
}

/// A blank area is bounded by whatever stands in front of it, on any side. With all four sides known, the
/// second farthest is proof against one false match.
float behind_bounds(const std::array<float, 4>& bounds, float backdrop) {
  float farthest = INFINITY;
  float second = INFINITY;
  int count = 0;
  for (const float bound : bounds) {
    if (std::isnan(bound)) continue;
    second = std::min(second, std::max(farthest, bound));
    farthest = std::min(farthest, bound);
    ++count;
  }
  return count == 4 ? second : std::min(farthest, std::isnan(backdrop) ? INFINITY : backdrop);
}

constexpr int median_radius = 6;
constexpr int median_stride = 2;
constexpr float median_levels = 10;  ///< The difference in colour that takes a vote down to 1/e.
constexpr float guess_weight = 0.2f;

bool is_near_step(const Image<float>& disparity, Point p) {
  const float own = at(disparity, p);
  return std::ranges::any_of(four_ways, [&](Point way) {
    return std::abs(at(disparity, clamped(disparity.size(), p + 3 * way)) - own) > 2 * same_surface_px;
  });
}

}  // namespace

vec3 mean_colour(const Rgba8* row, int begin, int end) {
  vec3 sum(0);
  for (int x = begin; x < end; ++x) sum += rgb(row[x]);
  return sum / static_cast<float>(end - begin);
}

void grow_near_sides(Image<float>& disparity, ImageView<const Rgba8> colour, Eye eye) {
  constexpr float reach_sides = 0.03f;
  const int width = disparity.width();
  const int reach_px = rounded(reach_sides * side_of(disparity.size()));
  parallel_for(disparity.height(), [&](int y) {
    grow_along({disparity.row(y), disparity.row(y) + width}, colour.row(y), std::to_underlying(eye),
               reach_px);
  });
}

void fill_from_far_side(Image<float>& disparity, const Mask& blank) {
  const Image<float> above = known_in_column(disparity, 1);
  const Image<float> below = known_in_column(disparity, -1);
  const int width = disparity.width();
  const float backdrop = backdrop_of(below);
  parallel_for(disparity.height(), [&](int y) {
    float* const row = disparity.row(y);
    each_gap(row, width, [&](int begin, int end) {
      const float left = begin > 0 ? row[begin - 1] : NAN;
      const float right = end < width ? row[end] : NAN;
      const float sideways = std::fmin(left, right);
      const bool is_blank = 2 * std::count(blank.row(y) + begin, blank.row(y) + end, 1) > end - begin;
      for (int x = begin; x < end; ++x)
        row[x] = is_blank || std::isnan(sideways) ? behind_bounds({left, right, above(x, y), below(x, y)},
                                                                  std::isnan(above(x, y)) ? backdrop : NAN)
                                                  : sideways;
    });
  });
}

void fit_steps_to_edges(Image<float>& disparity, ImageView<const Rgba8> colour, const Mask& measured) {
  std::array<float, 3 * 255 + 1> likeness{};
  for (std::size_t i = 0; i < likeness.size(); ++i)
    likeness[i] = std::exp(-static_cast<float>(i) / median_levels) + 1e-6f;
  const Size size = disparity.size();
  const Image<float> before = disparity.clone();
  const auto [least, most] = std::ranges::minmax(before.pixels());
  parallel_for(size.height, [&](int y) {
    // For each whole disparity: the weight of its votes, and their weighted sum.
    std::vector<vec2> votes(static_cast<std::size_t>(most - least) + 1, vec2(0));
    for (Point p(0, y); p.x < size.width; ++p.x) {
      if (!is_near_step(before, p)) continue;
      float total = 0;
      int low = static_cast<int>(votes.size());
      int high = 0;
      for (int dy = -median_radius; dy <= median_radius; dy += median_stride) {
        for (int dx = -median_radius; dx <= median_radius; dx += median_stride) {
          const Point q = p + Point(dx, dy);
          if (!inside(size, q)) continue;
          const float weight = likeness[colour_distance(at(colour, p), at(colour, q))] *
                               (at(measured, q) != 0 ? 1 : guess_weight);
          const int bin = static_cast<int>(at(before, q) - least);
          votes[bin] += weight * vec2(1, at(before, q));
          total += weight;
          low = std::min(low, bin);
          high = std::max(high, bin);
        }
      }
      int median = low;
      for (float sum = votes[low].x; sum < total / 2 && median < high;) sum += votes[++median].x;
      const float voted = votes[median].y / votes[median].x;
      if (std::abs(voted - at(before, p)) > 1.5f * same_surface_px) at(disparity, p) = voted;
      std::fill(votes.begin() + low, votes.begin() + high + 1, vec2(0));
    }
  });
}

}  // namespace oriel
