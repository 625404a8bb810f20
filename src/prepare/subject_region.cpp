// The subject is cut from a small grid as by Boykov and Jolly (2001): a cut is cheap along a step in depth or
// in colour, and each cell has some evidence of its own. Where the depth is soft, the colours on the two
// sides then move the cut, as in Rother, Kolmogorov and Blake's GrabCut (2004).

#include "prepare/subject_region.hpp"

#include <limits>

#include "core/statistics.hpp"
#include "prepare/flood.hpp"
#include "prepare/least_cut.hpp"
#include "prepare/reduce.hpp"
#include "prepare/region.hpp"
#include "prepare/settle.hpp"

namespace oriel {
namespace {

constexpr float region_side = 200;
constexpr float unbounded = std::numeric_limits<float>::infinity();
/// A smaller gap in disparity does not tell two things apart.
constexpr float least_gap = 3 * least_cliff;

/// The subject's disparity, and how far it is from there to what is usually behind it.
struct Standing {
  float level;
  float drop;
};

Image<float> settled_grid(const SettledMap& map, Size size) {
  Image<float> grid(size);
  const PlacedSurfaces placed(
      map.surfaces,
      GridMapping::stretching(map.surfaces.size(), {.width = size.width, .height = size.height}), size.width);
  parallel_for(size.height, [&](int y) {
    placed.walk(y, grid.row(y), [](Point, const Sides& sides) { return sides.settled(); });
  });
  return grid;
}

/// How far each cell stands out from its row, on its left and on its right.
Image<vec2> relief_in_rows(const Image<float>& disparity) {
  Image<vec2> relief(disparity.size());
  for (int y = 0; y < disparity.height(); ++y) {
    vec2 least(unbounded);
    for (int left = 0, right = disparity.width() - 1; right >= 0; ++left, --right) {
      least = glm::min(least, vec2(disparity(left, y), disparity(right, y)));
      relief(left, y).x = disparity(left, y) - least.x;
      relief(right, y).y = disparity(right, y) - least.y;
    }
  }
  return relief;
}

/// From 0 to 1: whether the surface comes steadily nearer down the picture, as a floor does.
float floor_likeness(const Image<float>& disparity, Point p) {
  constexpr int stride = 3;
  const Size size = disparity.size();
  const float above = at(disparity, p) - at(disparity, clamped(size, p - Point(0, stride)));
  const float below = at(disparity, clamped(size, p + Point(0, stride))) - at(disparity, p);
  return glm::smoothstep(0.3f, 0.8f, std::min(above, below) / (stride * unit_slope(size)));
}

bool is_on_a_face(const Subject& subject, vec2 place) {
  return std::ranges::any_of(subject.heads, [&](const Head& head) {
    return place == glm::clamp(place, head.face.least, head.face.most);
  });
}

bool is_under_a_head(const Subject& subject, vec2 place) {
  return std::ranges::any_of(subject.heads, [&](const Head& head) {
    return place.y > head.face.most.y && std::abs(place.x - head.eyes.x) < head.face.size().x;
  });
}

Image<float> subject_gains(const Image<float>& disparity, const Subject& subject, Standing standing) {
  // Against a cut of 1 for each cell's side, on a plain surface.
  constexpr float face_gain = 1;
  constexpr float relief_gain = 0.06f;
  constexpr float far_loss = 0.12f;
  constexpr float floor_loss = 0.04f;
  constexpr float usual_loss = 0.004f;
  const Size size = disparity.size();
  const Image<vec2> relief = relief_in_rows(disparity);
  const auto how_far_out = [&](float height) { return glm::smoothstep(0.08f, 0.3f, height / standing.drop); };
  // A floor never stands out on both sides, however it is tilted. Nor does a subject that runs out of the
  // picture, so then one side must do.
  const vec2 own = at(relief, texel_near(size, subject.point * extent_of(size) - 0.5f));
  const bool runs_out = !subject.figure && how_far_out(std::min(own.x, own.y)) < 0.5f;
  Image<float> gains(size);
  parallel_texels(size, [&](Point p) {
    const vec2 place = (vec2(p) + 0.5f) / extent_of(size);
    const float beyond = (standing.level - at(disparity, p)) / standing.drop;
    const vec2 sides = at(relief, p);
    const float floor = floor_likeness(disparity, p);
    const float stands_out =
        std::max(how_far_out(runs_out ? std::max(sides.x, sides.y) : std::min(sides.x, sides.y)),
                 is_under_a_head(subject, place) ? 1 - floor / 2 : 0);
    const float near_gain = glm::mix(-usual_loss - floor_loss * floor, relief_gain, stands_out);
    at(gains, p) = is_on_a_face(subject, place) && beyond < 0.5f
                       ? face_gain
                       : glm::mix(near_gain, -far_loss, glm::smoothstep(0.4f, 0.7f, beyond));
  });
  return gains;
}

Image<float> parting_costs(const Image<float>& disparity, const Image<Rgba8>& colour, Point way) {
  constexpr float least_cost = 0.02f;
  constexpr float cost_at_a_contrast = 0.15f;
  constexpr float contrast_levels = 20;
  Image<float> costs(disparity.size());
  parallel_texels(disparity.size(), [&](Point p) {
    const Point q = clamped(disparity.size(), p + way);
    const float change = glm::distance(rgb(at(colour, p)), rgb(at(colour, q))) / contrast_levels;
    const float step = std::abs(at(disparity, p) - at(disparity, q)) / least_cliff;
    at(costs, p) =
        least_cost + glm::mix(cost_at_a_contrast, 1.0f, std::exp(-change * change)) / (1 + step * step);
  });
  return costs;
}

/// A histogram of the colours under a mask, as shares that fade into the neighbouring bins.
class ColourShares {
 public:
  ColourShares(const Image<Rgba8>& colour, const Mask& where) {
    const std::vector<Point> cells = points_of(where);
    for (const Point p : cells)
      for_each_bin(at(colour, p), [&](int bin, float weight) { shares_[bin] += weight; });
    for (float& share : shares_) share /= static_cast<float>(std::max<std::size_t>(cells.size(), 1));
  }

  [[nodiscard]] float of(Rgba8 colour) const {
    float share = 0;
    for_each_bin(colour, [&](int bin, float weight) { share += weight * shares_[bin]; });
    return share;
  }

 private:
  static constexpr int bins = 12;

  template <class Work>
  static void for_each_bin(Rgba8 colour, const Work& work) {
    const vec3 place = rgb(colour) * ((bins - 1) / 256.0f);
    for (int corner = 0; corner < 8; ++corner) {
      const glm::ivec3 bin = glm::ivec3(place) + glm::ivec3(corner % 2, corner / 2 % 2, corner / 4);
      const vec3 weights = 1.0f - glm::abs(place - vec3(bin));
      work(bin.x + bins * (bin.y + bins * bin.z), weights.x * weights.y * weights.z);
    }
  }

  std::vector<float> shares_ = std::vector<float>(bins * bins * bins);
};

/// Near the outline of `taken`, favours the side whose inner part has far more of a cell's colour.
void add_colour_gains(const Image<Rgba8>& colour, const Mask& taken, Image<float>& gains) {
  constexpr int doubt_cells = 8;
  constexpr int reach_cells = 24;
  constexpr float rare_share = 1e-4f;
  constexpr float colour_gain = 0.15f;
  const Mask left = complement_of(taken.clone());
  const Mask core = complement_of(dilated(left, doubt_cells));
  // A thin subject has too little that is surely its own.
  if (4 * std::ranges::count(core.pixels(), 1) < std::ranges::count(taken.pixels(), 1)) return;
  const ColourShares own(colour, core);
  const Mask within_reach = dilated(taken, reach_cells);
  const ColourShares other(colour, complement_of(dilated(taken, doubt_cells)));
  parallel_texels(taken.size(), [&](Point p) {
    if (at(core, p) != 0 || at(within_reach, p) == 0) return;
    const float odds =
        std::log((own.of(at(colour, p)) + rare_share) / (other.of(at(colour, p)) + rare_share));
    at(gains, p) += std::copysign(colour_gain * glm::smoothstep(1.0f, 3.5f, std::abs(odds)), odds);
  });
}

/// The parts of `taken` that hold a head, or else the one that has most cells close to the subject's point.
Mask parts_with_subject(const Mask& taken, const Subject& subject) {
  constexpr float point_spread = 0.1f;
  const Size size = taken.size();
  Mask left = taken.clone();
  Mask kept(size, 0);
  std::vector<Point> best;
  float best_weight = 0;
  for (const Point start : points_of(taken)) {
    if (std::exchange(at(left, start), 0) == 0) continue;
    std::vector part{start};
    float weight = 0;
    bool has_face = false;
    for (std::size_t i = 0; i < part.size(); ++i) {
      const Point p = part[i];
      const vec2 place = (vec2(p) + 0.5f) / extent_of(size);
      weight += std::exp(-glm::distance(place, subject.point) / point_spread);
      has_face |= is_on_a_face(subject, place);
      for (const Point way : four_ways)
        if (const Point q = clamped(size, p + way); std::exchange(at(left, q), 0) != 0) part.push_back(q);
    }
    if (has_face)
      for (const Point p : part) at(kept, p) = 1;
    if (weight > best_weight) std::tie(best, best_weight) = std::pair(std::move(part), weight);
  }
  for (const Point p : best) at(kept, p) = 1;
  return kept;
}

/// The disparities on one side of the subject's outline, round the closest cell there.
struct SideCell {
  Point at;
  float least;
  float most;
};

struct Side {
  std::vector<SideCell> cells;
  Flood closest;

  [[nodiscard]] const SideCell& closest_to(Point p) const { return cells[at(closest.seed, p)]; }
};

Side side_with(const Mask& labels, std::uint8_t label, const Image<float>& disparity) {
  Side side;
  for (Point p(0); p.y < labels.height(); ++p.y) {
    for (p.x = 0; p.x < labels.width(); ++p.x) {
      if (at(labels, p) != label) continue;
      SideCell& cell = side.cells.emplace_back(p, at(disparity, p), at(disparity, p));
      for (const Point way : eight_ways) {
        const Point q = clamped(labels.size(), p + way);
        if (at(labels, q) != label) continue;
        cell.least = std::min(cell.least, at(disparity, q));
        cell.most = std::max(cell.most, at(disparity, q));
      }
    }
  }
  side.closest = flood(labels.size(), side.cells, [](const SideCell&, Point) { return true; });
  return side;
}

/// Requires cells both on the subject and off it.
SubjectRegion region_of(const Mask& taken, const Image<float>& disparity, const DisparityScale& scale) {
  constexpr float hair_cells = 0.04f * region_side;
  constexpr float stray_share = 0.02f;
  const Side on = side_with(taken, 1, disparity);
  const Side off = side_with(taken, 0, disparity);
  SubjectRegion region{.cover = Image<float>(taken.size()),
                       .slabs = Image<SubjectRegion::Slab>(taken.size())};
  parallel_texels(taken.size(), [&](Point p) {
    const SideCell& own = on.closest_to(p);
    const SideCell& other = off.closest_to(p);
    const bool is_on = at(taken, p) != 0;
    const bool is_at_outline = glm::length(vec2(own.at - other.at)) <= hair_cells;
    SubjectRegion::Slab slab{.farthest = -unbounded, .nearest = unbounded};
    if (own.least - other.most > least_gap && (is_on || is_at_outline))
      slab.farthest = scale.inverse_depth_of((own.least + other.most) / 2);
    if (other.least - own.most > least_gap && glm::length(vec2(own.at - other.at)) < 3)
      slab.nearest = scale.inverse_depth_of((own.most + other.least) / 2);
    at(region.cover, p) = is_on ? 1 : 0;
    at(region.slabs, p) = slab;
  });
  std::vector<float> levels(on.cells.size());
  std::ranges::transform(on.cells, levels.begin(),
                         [&](const SideCell& cell) { return at(disparity, cell.at); });
  region.behind =
      scale.inverse_depth_of(std::max(0.0f, quantile(std::move(levels), stray_share) - least_cliff));
  return region;
}

}  // namespace

float SubjectRegion::share_at(vec2 place, float inverse_depth) const {
  if (empty()) return 0;
  const vec2 cell = place * extent_of(cover.size()) - 0.5f;
  const Slab slab = at(slabs, texel_near(slabs.size(), cell));
  if (std::isinf(slab.farthest) && std::isinf(slab.nearest))
    return glm::smoothstep(0.3f, 0.7f, interpolated(cover, cell));
  return inverse_depth > slab.farthest && inverse_depth < slab.nearest ? 1 : 0;
}

SubjectRegion find_subject_region(ImageView<const float> inverse_depth, ImageView<const Rgba8> picture,
                                  const Subject& subject) {
  constexpr float backdrop_share = 0.4f;
  const bool has_picture = picture.width() > 0;
  const Size whole = has_picture ? picture.size() : inverse_depth.size();
  const Size size = reduced_by(whole, std::max(1.0f, side_of(whole) / region_side));
  const DisparityScale scale = disparity_scale(inverse_depth, 0);
  const Image<float> disparity = settled_grid(settle(inverse_depth, scale, size, Care::quick), size);

  const float level = scale.disparity_of(subject.inverse_depth);
  std::vector<float> farther;
  std::ranges::copy_if(disparity.pixels(), std::back_inserter(farther),
                       [&](float value) { return value < level - least_gap; });
  if (farther.empty()) return {.behind = subject.inverse_depth};
  const Standing standing{.level = level, .drop = level - quantile(std::move(farther), backdrop_share)};

  const Image<Rgba8> colour = has_picture ? averaged_down(picture, size) : Image<Rgba8>(size, Rgba8());
  CutCosts costs{.gain = subject_gains(disparity, subject, standing),
                 .right = parting_costs(disparity, colour, {1, 0}),
                 .below = parting_costs(disparity, colour, {0, 1})};
  Mask taken = parts_with_subject(least_cut(costs), subject);
  if (survey_edges(inverse_depth, scale.per_unit).is_blurred()) {
    add_colour_gains(colour, taken, costs.gain);
    taken = parts_with_subject(least_cut(costs), subject);
  }
  const auto count = std::ranges::count(taken.pixels(), 1);
  if (count == 0 || count == size.area()) return {.behind = subject.inverse_depth};
  return region_of(taken, disparity, scale);
}

SubjectRegion subject_region_of_matte(ImageView<const float> inverse_depth,
                                      const Image<std::uint8_t>& matte) {
  const Size size = reduced_by(matte.size(), std::max(1.0f, side_of(matte.size()) / region_side));
  const DisparityScale scale = disparity_scale(inverse_depth, 0);
  Mask taken = mask_on_grid(matte, {.photo = matte.size()}, size);
  for (std::uint8_t& cell : taken.pixels()) cell = cell > 127 ? 1 : 0;
  const auto count = std::ranges::count(taken.pixels(), 1);
  if (count == 0 || count == size.area()) return {.behind = scale.farthest};
  SubjectRegion region =
      region_of(taken, settled_grid(settle(inverse_depth, scale, size, Care::quick), size), scale);
  // The depth was fitted to the matte, which leaves room to clear the whole rim.
  region.behind = std::max(scale.farthest, region.behind - least_cliff * 2 / scale.per_unit);
  return region;
}

}  // namespace oriel
