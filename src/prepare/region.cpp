#include "prepare/region.hpp"

#include <limits>
#include <queue>

#include "prepare/flood.hpp"

namespace oriel {
namespace {

// Marks are drawn a row at a time, in a space where the photo's long side is 1.

/// Where a row crosses the segment, if it does.
void add_crossing(vec2 a, vec2 b, float y, std::vector<float>& xs) {
  if ((a.y <= y) != (b.y <= y)) xs.push_back(glm::mix(a.x, b.x, (y - a.y) / (b.y - a.y)));
}

void add_chord(vec2 centre, vec2 radii, float y, std::vector<float>& xs) {
  if (std::abs(y - centre.y) >= radii.y) return;
  const float rise = (y - centre.y) / radii.y;
  const float half = radii.x * std::sqrt(1 - rise * rise);
  xs.insert(xs.end(), {centre.x - half, centre.x + half});
}

/// Pairs of where a row enters and leaves a stroke. Each step of the brush is convex, so it gives one pair.
std::vector<float> stroke_spans(std::span<const vec2> points, float radius, float y) {
  std::vector<float> spans;
  std::vector<float> xs;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const vec2 a = points[i == 0 ? 0 : i - 1];
    const vec2 b = points[i];
    xs.clear();
    add_chord(a, vec2(radius), y, xs);
    add_chord(b, vec2(radius), y, xs);
    if (const float length = glm::distance(a, b); length > 0) {
      const vec2 aside = perpendicular(b - a) * (radius / length);
      add_crossing(a + aside, b + aside, y, xs);
      add_crossing(a - aside, b - aside, y, xs);
    }
    if (!xs.empty()) spans.insert(spans.end(), {std::ranges::min(xs), std::ranges::max(xs)});
  }
  return spans;
}

std::vector<float> mark_spans(const Mark& mark, std::span<const vec2> points, float y) {
  if (mark.shape == MarkShape::stroke) return stroke_spans(points, mark.radius, y);
  std::vector<float> xs;
  const vec2 a = points.front();
  const vec2 b = points.back();
  if (mark.shape == MarkShape::ellipse) {
    add_chord((a + b) / 2.0f, glm::abs(b - a) / 2.0f, y, xs);
  } else if (mark.shape == MarkShape::box) {
    add_crossing(a, {a.x, b.y}, y, xs);
    add_crossing({b.x, a.y}, b, y, xs);
  } else {
    for (std::size_t i = 0; i < points.size(); ++i)
      add_crossing(points[i], points[(i + 1) % points.size()], y, xs);
  }
  std::ranges::sort(xs);
  return xs;
}

void paint_mark(const Mark& mark, const MarkedArea& area, Mask& region) {
  const Size grid = region.size();
  const std::uint8_t value = mark.erases ? 0 : 1;
  if (mark.shape == MarkShape::mask) {
    const Image<std::uint8_t> mask = mask_on_grid(*mark.mask.pixels, area, grid);
    parallel_texels(grid, [&](Point p) {
      if (at(mask, p) > 127) at(region, p) = value;
    });
    return;
  }
  const vec2 shape =
      extent_of(area.photo) / static_cast<float>(std::max(area.photo.width, area.photo.height));
  std::vector<vec2> points;
  points.reserve(mark.points.size());
  for (const Vec2 point : mark.points) points.push_back(vector_of(point) * shape);
  const auto column_from = [&](float x) {
    const float position = area.position_of(grid, {x / shape.x, 0}).x;
    return static_cast<int>(std::clamp(std::ceil(position), 0.0f, static_cast<float>(grid.width)));
  };
  parallel_for(grid.height, [&](int y) {
    const std::vector<float> xs = mark_spans(mark, points, area.share_at(grid, {0, y}).y * shape.y);
    for (std::size_t i = 0; i + 1 < xs.size(); i += 2)
      std::fill(region.row(y) + column_from(xs[i]), region.row(y) + column_from(xs[i + 1]), value);
  });
}

/// How usual each colour is among some texels.
class ColourCensus {
 public:
  template <class Holds>
  ColourCensus(ImageView<const Rgba8> colour, const Holds& holds) {
    float count = 1;
    for (Point p(0); p.y < colour.height(); ++p.y) {
      for (p.x = 0; p.x < colour.width(); ++p.x) {
        if (!holds(p)) continue;
        shares_[bin_of(at(colour, p))] += 1;
        count += 1;
      }
    }
    for (float& share : shares_) share /= count;
    // A colour stands for its neighbours too.
    for (const int stride : {1, bins, bins * bins}) {
      const std::vector<float> sharp = shares_;
      for (int i = 0; i < std::ssize(sharp); ++i) {
        const int place = i / stride % bins;
        shares_[i] =
            (sharp[place > 0 ? i - stride : i] + 2 * sharp[i] + sharp[place < bins - 1 ? i + stride : i]) / 4;
      }
    }
  }

  /// The chance that a texel of this colour is one of these, and not one of the others.
  [[nodiscard]] float odds_against(const ColourCensus& others, Rgba8 colour) const {
    constexpr float unseen = 1e-6f;
    const float own = shares_[bin_of(colour)] + unseen;
    return own / (own + others.shares_[bin_of(colour)] + unseen);
  }

 private:
  static constexpr int bins = 16;
  static constexpr int levels = 256 / bins;
  static int bin_of(Rgba8 c) { return (c.r / levels * bins + c.g / levels) * bins + c.b / levels; }

  std::vector<float> shares_ = std::vector<float>(std::size_t{bins} * bins * bins);
};

/// How far a border may move, as a share of the photo's side.
constexpr float snap_reach = 0.03f;
constexpr float widest_gap = 0.01f;  ///< That is closed, likewise.
constexpr float least_snap_px = 3;
/// Of a narrow region's half width. Its middle is what the user surely meant.
constexpr float snap_inward_share = 0.8f;
// Costs are in levels of colour.
constexpr float band_cost = 12;     ///< Of crossing one side of the band, where it is plain.
constexpr float foreign_cost = 80;  ///< The same where it has the other side's colours.
constexpr float grain_levels = 4;   ///< A smaller change between neighbours is free.

float snap_reach_px(Size size) { return std::max(least_snap_px, snap_reach * side_of(size)); }

struct Arrival {
  float cost;
  Point at;
  std::uint8_t inside;

  bool operator<(const Arrival& other) const { return cost > other.cost; }
};

}  // namespace

Mask painted_region(std::span<const Mark> marks, const MarkedArea& area, Size grid) {
  Mask region(grid, 0);
  for (const Mark& mark : marks) paint_mark(mark, area, region);
  return region;
}

Image<std::uint8_t> mask_on_grid(const Image<std::uint8_t>& mask, const MarkedArea& area, Size grid) {
  Image<std::uint8_t> placed(grid);
  parallel_texels(grid, [&](Point p) {
    at(placed, p) = to_level(bilinear(mask.size(), area.share_at(grid, p) * extent_of(mask.size()) - 0.5f,
                                      [&](int x, int y) { return static_cast<float>(mask(x, y)); }));
  });
  return placed;
}

Image<float> depth_inside(const Mask& region, float reach_px) {
  struct Seed {
    Point at;
  };
  const Size size = region.size();
  const std::vector border = collect_rows<Seed>(size.height, [&](int y, std::vector<Seed>& found) {
    for (Point p(0, y); p.x < size.width; ++p.x)
      if (std::ranges::any_of(four_ways,
                              [&](Point way) { return at(region, clamped(size, p + way)) != at(region, p); }))
        found.push_back({p});
  });
  const Flood spread = flood(size, border, [&](const Seed& seed, Point p) {
    return static_cast<float>(length_squared(p - seed.at)) < reach_px * reach_px;
  });
  Image<float> inside_px(size);
  parallel_texels(size, [&](Point p) {
    const std::int32_t seed = at(spread.seed, p);
    const float distance_px =
        seed == Flood::none ? reach_px : std::min(reach_px, glm::length(vec2(p - border[seed].at)) + 0.5f);
    at(inside_px, p) = at(region, p) != 0 ? distance_px : -distance_px;
  });
  return inside_px;
}

bool is_on_spine(const Image<float>& inside_px, Point p) {
  const float own = at(inside_px, p);
  return std::ranges::all_of(
      eight_ways, [&](Point way) { return at(inside_px, clamped(inside_px.size(), p + way)) / own <= 1; });
}

Mask snapped_region(const Mask& painted, ImageView<const Rgba8> colour) {
  const Size size = painted.size();
  const float out_px = snap_reach_px(size);
  const Image<float> inside_px = depth_inside(painted, 2 * out_px);
  const float in_px = std::clamp(snap_inward_share * std::ranges::max(inside_px.pixels()), 0.5f, out_px);
  const auto side_px = [&](Point p) { return at(painted, p) != 0 ? in_px : out_px; };
  const auto is_sure = [&](Point p) { return std::abs(at(inside_px, p)) >= side_px(p); };
  const ColourCensus within(colour, [&](Point p) { return at(painted, p) != 0; });
  const ColourCensus around(
      colour, [&](Point p) { return at(inside_px, p) < -out_px / 2 && at(inside_px, p) > -2 * out_px; });

  Mask region = painted.clone();
  Image<float> best(size, std::numeric_limits<float>::infinity());
  std::priority_queue<Arrival> queue;
  for (Point p(0); p.y < size.height; ++p.y) {
    for (p.x = 0; p.x < size.width; ++p.x) {
      const float past_px = std::abs(at(inside_px, p)) - side_px(p);
      if (past_px < 0 && !is_on_spine(inside_px, p)) continue;
      // A narrow part starts late, so that on plain ground the two sides still meet at the border.
      at(best, p) = band_cost * std::max(0.0f, -past_px) / side_px(p);
      if (past_px < 2) queue.push({.cost = at(best, p), .at = p, .inside = at(painted, p)});
    }
  }
  while (!queue.empty()) {
    const Arrival from = queue.top();
    queue.pop();
    if (from.cost > at(best, from.at)) continue;
    const float outward = from.inside != 0 ? 1 : -1;
    for (const Point way : eight_ways) {
      const Point p = from.at + way;
      if (!inside(size, p) || is_sure(p)) continue;
      const float odds = within.odds_against(around, at(colour, p));
      const float foreign = std::max(0.0f, outward * (1 - 2 * odds));
      const float edge_weight = from.inside != 0 ? std::min(1.0f, 2 - 2 * odds) : 1;
      const float change = glm::distance(rgb(at(colour, p)), rgb(at(colour, from.at)));
      const float cost = from.cost + edge_weight * std::max(0.0f, change - grain_levels) +
                         glm::length(vec2(way)) * (band_cost + foreign * foreign_cost) / side_px(p);
      if (cost >= at(best, p)) continue;
      at(best, p) = cost;
      at(region, p) = from.inside;
      queue.push({.cost = cost, .at = p, .inside = from.inside});
    }
  }
  const auto gap_px = static_cast<int>(widest_gap * side_of(size) / 2);
  return complement_of(dilated(complement_of(dilated(region, gap_px)), gap_px));
}

Mask complement_of(Mask region) {
  for (std::uint8_t& texel : region.pixels()) texel = texel == 0 ? 1 : 0;
  return region;
}

Mask distinct_within(const Mask& painted, ImageView<const Rgba8> colour) {
  constexpr float least_odds = 0.8f;
  const float reach_px = snap_reach_px(painted.size());
  const Image<float> inside_px = depth_inside(painted, reach_px);
  const ColourCensus within(colour, [&](Point p) { return at(painted, p) != 0; });
  const ColourCensus around(colour,
                            [&](Point p) { return at(inside_px, p) < 0 && at(inside_px, p) > -reach_px; });
  Mask distinct(painted.size());
  parallel_texels(painted.size(), [&](Point p) {
    at(distinct, p) = at(painted, p) != 0 && within.odds_against(around, at(colour, p)) > least_odds ? 1 : 0;
  });
  return distinct;
}

bool snaps_to_edges(const Repair& repair) {
  return repair.snap.value_or(
      std::ranges::any_of(repair.marks, [](const Mark& mark) { return mark.shape != MarkShape::mask; }));
}

}  // namespace oriel
