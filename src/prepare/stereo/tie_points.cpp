#include "prepare/stereo/tie_points.hpp"

#include <glm/mat2x2.hpp>
#include <glm/matrix.hpp>
#include <optional>

namespace oriel {
namespace {

constexpr int window_radius = 4;
constexpr int window_side = 2 * window_radius + 1;
constexpr int window_area = window_side * window_side;
constexpr float least_correlation = 0.8f;

struct PairLevel {
  Image<float> left, right;
};

Image<float> half_size(const Image<float>& image) {
  Image<float> half({.width = image.width() / 2, .height = image.height() / 2});
  parallel_texels(half.size(), [&](Point p) {
    const float* const above = &at(image, 2 * p);
    const float* const below = above + image.width();
    at(half, p) = (above[0] + above[1] + below[0] + below[1]) / 4;
  });
  return half;
}

/// Whether the window round `p`, and a pixel more, is inside.
bool has_window(Size size, Point p) {
  return inside(size, p - (window_radius + 1)) && inside(size, p + (window_radius + 1));
}

Point window_offset(int index) { return Point(index % window_side, index / window_side) - window_radius; }

vec2 gradient_at(const Image<float>& image, Point p) {
  return vec2(image(p.x + 1, p.y) - image(p.x - 1, p.y), image(p.x, p.y + 1) - image(p.x, p.y - 1)) / 2.0f;
}

/// The mean squared gradient in a window's weakest direction (Shi and Tomasi 1994).
float cornerness(const Image<float>& image, Point p) {
  vec3 sums(0);
  for (int i = 0; i < window_area; i += 2) {
    const vec2 g = gradient_at(image, p + window_offset(i));
    sums += vec3(g.x * g.x, g.y * g.y, g.x * g.y);
  }
  return (sums.x + sums.y - glm::length(vec2(sums.x - sums.y, 2 * sums.z))) / window_area;
}

/// The best corner of a cell, if it stands out from noise.
std::optional<Point> corner_in(const Image<float>& image, Point corner, int cell_px) {
  constexpr float least_cornerness = 0.5f;
  constexpr int tries = 6;
  std::optional<Point> best;
  float most = least_cornerness;
  for (int i = 0; i < tries * tries; ++i) {
    const Point p = corner + Point(i % tries, i / tries) * cell_px / tries;
    if (!has_window(image.size(), p)) continue;
    if (const float score = cornerness(image, p); score > most) std::tie(most, best) = std::pair(score, p);
  }
  return best;
}

using Window = std::array<float, window_area>;

/// With a mean of 0 and a length of 1.
template <class Read>
Window normalised_window(const Read& read) {
  Window window{};
  float mean = 0;
  for (int i = 0; i < window_area; ++i) mean += (window[i] = read(window_offset(i))) / window_area;
  float squares = 1e-3f;
  for (float& value : window) value -= mean;
  for (const float value : window) squares += value * value;
  for (float& value : window) value /= std::sqrt(squares);
  return window;
}

struct Peak {
  Point at{0};
  float correlation = -1;
};

/// The best place for `window` within `reach` of `centre`.
Peak best_place(const Window& window, const Image<float>& image, Point centre, Point reach) {
  constexpr int border = window_radius + 1;
  const Point low = glm::max(centre - reach, border);
  const Point high = glm::min(centre + reach, Point(image.width(), image.height()) - 1 - border);
  const int count = high.x - low.x + 1;
  Peak peak;
  if (count <= 0) return peak;
  std::vector<float> sums(std::size_t{3} * count);
  float* const products = sums.data();
  float* const levels = products + count;
  float* const squares = levels + count;
  for (int y = low.y; y <= high.y; ++y) {
    std::ranges::fill(sums, 0.0f);
    const float base = image((low.x + high.x) / 2, y);  // Keeps the squares small enough for floats.
    for (int i = 0; i < window_area; ++i) {
      const float* const row = &at(image, Point(low.x, y) + window_offset(i));
      const float weight = window[i];
      for (int x = 0; x < count; ++x) {
        const float level = row[x] - base;
        products[x] += weight * level;
        levels[x] += level;
        squares[x] += level * level;
      }
    }
    for (int x = 0; x < count; ++x) {
      const float correlation =
          products[x] / std::sqrt(std::max(squares[x] - levels[x] * levels[x] / window_area, 1.0f));
      if (correlation > peak.correlation) peak = {.at = {low.x + x, y}, .correlation = correlation};
    }
  }
  return peak;
}

/// Lucas and Kanade's steps, from a place that is right to a pixel.
std::optional<vec2> exact_place(const PairLevel& level, Point left, Point right) {
  constexpr int steps = 4;
  const auto window_at = [&](Point p) {
    return normalised_window([&](Point offset) { return at(level.left, p + offset); });
  };
  const Window wanted = window_at(left);
  const std::array<Window, 4> beside{window_at(left + Point(1, 0)), window_at(left - Point(1, 0)),
                                     window_at(left + Point(0, 1)), window_at(left - Point(0, 1))};
  vec2 place(right);
  for (int step = 0; step < steps; ++step) {
    const Window seen =
        normalised_window([&](Point offset) { return interpolated(level.right, place + vec2(offset)); });
    glm::mat2 normal(1e-6f);
    vec2 pull(0);
    for (int i = 0; i < window_area; ++i) {
      const vec2 slope = vec2(beside[0][i] - beside[1][i], beside[2][i] - beside[3][i]) / 2.0f;
      normal += glm::outerProduct(slope, slope);
      pull += slope * (wanted[i] - seen[i]);
    }
    place += glm::inverse(normal) * pull;
    if (!(glm::distance(place, vec2(right)) < 1.5f)) return std::nullopt;
  }
  return place;
}

std::optional<vec2> followed(const std::vector<PairLevel>& levels, Point corner, Point reach) {
  Point offset(0);
  for (int i = static_cast<int>(levels.size()) - 1; i >= 0; --i, reach = Point(2)) {
    const Point p = corner >> i;
    if (!has_window(levels[i].left.size(), p)) return std::nullopt;
    const Window window = normalised_window([&](Point q) { return at(levels[i].left, p + q); });
    const Peak peak = best_place(window, levels[i].right, p + 2 * offset, reach);
    if (peak.correlation < least_correlation) return std::nullopt;
    offset = peak.at - p;
  }
  return exact_place(levels.front(), corner, corner + offset);
}

}  // namespace

TiePoints find_tie_points(const EyePair& eyes, float reach) {
  constexpr float coarsest_side_px = 320;
  constexpr float cells_a_side = 24;
  constexpr float height_reach = 0.04f;
  std::vector<PairLevel> levels;
  levels.emplace_back(brightness_of(eyes.left), brightness_of(eyes.right));
  while (side_of(levels.back().left.size()) > coarsest_side_px &&
         levels.back().left.height() > 4 * window_side)
    levels.emplace_back(half_size(levels.back().left), half_size(levels.back().right));
  const Point reach_px(vec2(reach, height_reach) * extent_of(levels.back().left.size()) + 2.0f);

  const Size size = eyes.left.size();
  const int cell_px = std::max(window_radius, static_cast<int>(side_of(size) / cells_a_side));
  const std::vector corners =
      collect_rows<Point>(size.height / cell_px, [&](int row, std::vector<Point>& found) {
        for (int x = 0; x + cell_px <= size.width; x += cell_px)
          if (const auto corner = corner_in(levels.front().left, {x, row * cell_px}, cell_px))
            found.push_back(*corner);
      });
  const int count = static_cast<int>(corners.size());
  return {.found = collect_rows<TiePoint>(count,
                                          [&](int i, std::vector<TiePoint>& found) {
                                            if (const auto place = followed(levels, corners[i], reach_px))
                                              found.emplace_back(corners[i], *place);
                                          }),
          .tried = count};
}

}  // namespace oriel
