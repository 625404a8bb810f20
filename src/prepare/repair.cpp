#include "prepare/repair.hpp"

#include <glm/matrix.hpp>
#include <limits>

#include "core/statistics.hpp"
#include "prepare/flood.hpp"
#include "prepare/settle.hpp"
#include "view/framing.hpp"

namespace oriel {
namespace {

constexpr float least_repaired_side = 256;
constexpr float usual_repair_step = 0.2f;
// As shares of the photo's side.
constexpr float smoothing_radius = 0.025f;
constexpr float matte_misfit = 0.03f;  ///< How far from a matte's outline the map's may lie.
/// A matte's subject stands at least this share of the range of depth before what surrounds it.
constexpr float least_matte_step = 0.15f;

struct MapTraits {
  InverseDepthRange range;
  float span;     ///< The usual one. Above zero even if the map is flat.
  float edge_px;  ///< The width of its edges.

  [[nodiscard]] bool is_blurred() const { return EdgeSurvey{.width = edge_px}.is_blurred(); }
  /// How far to each side of an outline its blur reaches.
  [[nodiscard]] float ramp_px() const { return 1.5f * edge_px + 1; }
  [[nodiscard]] float misfit_px(Size map) const { return std::max(ramp_px(), matte_misfit * side_of(map)); }
};

MapTraits traits_of_map(const Image<float>& map) {
  const DepthSummary depth = summarise(map);
  const bool is_flat = depth.usual.span() <= 1e-4f * depth.all.nearest;
  const float span = is_flat ? std::max(depth.all.nearest, 0.1f) : depth.usual.span();
  return {.range = depth.all, .span = span, .edge_px = survey_edges(map, full_disparity / span).width};
}

struct SureTexel {
  Point at;
};

/// Gives each texel that is not sure the depth of the closest that is, among those that it is `joined` to. A
/// slope carries on as far as that agrees with what the texel held.
template <class IsSure, class Joined>
Image<float> carried_on(const Image<float>& map, const IsSure& is_sure, const Joined& joined) {
  const Size size = map.size();
  Mask sure(size);
  parallel_texels(size, [&](Point p) { at(sure, p) = is_sure(p) ? 1 : 0; });
  const std::vector rim = collect_rows<SureTexel>(size.height, [&](int y, std::vector<SureTexel>& found) {
    for (Point p(0, y); p.x < size.width; ++p.x)
      if (at(sure, p) != 0 &&
          std::ranges::any_of(four_ways, [&](Point way) { return at(sure, clamped(size, p + way)) == 0; }))
        found.push_back({p});
  });
  const Flood spread = flood(
      size, rim, [&](const SureTexel& seed, Point p) { return at(sure, p) == 0 && joined(seed.at, p); });
  Image<float> carried = map.clone();
  parallel_each(spread.reached, [&](Point p) {
    const Point from = rim[at(spread.seed, p)].at;
    const Point beyond = clamped(size, 2 * from - p);
    const float level = at(map, from);
    const float sloped = at(sure, beyond) != 0 && joined(from, beyond) ? 2 * level - at(map, beyond) : level;
    at(carried, p) = std::clamp(sloped, std::min(level, at(map, p)), std::max(level, at(map, p)));
  });
  return carried;
}

/// The map with each side's own depth right up to the region's border. Otherwise the map's blur would stay
/// behind as a halo when the region moves.
Image<float> parted_at_border(const Image<float>& map, const Image<float>& inside_px) {
  return carried_on(
      map, [&](Point p) { return is_on_spine(inside_px, p); },
      [&](Point a, Point b) { return (at(inside_px, a) > 0) == (at(inside_px, b) > 0); });
}

/// Blurs the border as the map's own edges are. A map with two kinds of edge would be judged by one of them.
void soften_border(Image<float>& map, const Image<float>& inside_px, const MapTraits& traits) {
  const int radius_px = static_cast<int>((traits.edge_px - 1) / 2);
  Image<float> soft = map.clone();
  blur(soft, radius_px);
  parallel_texels(map.size(), [&](Point p) {
    if (std::abs(at(inside_px, p)) < static_cast<float>(2 * radius_px)) at(map, p) = at(soft, p);
  });
}

/// Inverse depth on a plane is linear in a texel's ray, whose z is about 1 in the region's middle.
class RegionRays {
 public:
  RegionRays(const RepairedPhoto& photo, const std::vector<Point>& region)
      : side_(side_of(photo.colour.size())) {
    if (photo.sphere) sphere_ = grid_of(photo.colour.size(), *photo.sphere);
    glm::dvec3 sum(0);
    for (const Point p : region) sum += of(p);
    const vec3 mean(sum / static_cast<double>(region.size()));
    if (sphere_) {
      const vec2 deg = glm::degrees(angles_of(mean));
      turn_ = -world_from_view({.yaw_deg = deg.x, .pitch_deg = deg.y});
    } else {
      middle_ = vec2(mean);
    }
  }

  [[nodiscard]] vec3 of(Point p) const {
    return sphere_ ? direction_of(sphere_->angles_at(p)) * turn_ : vec3(vec2(p) / side_ - middle_, 1);
  }

 private:
  float side_;
  vec2 middle_{0};
  std::optional<SphereGrid> sphere_;
  mat3 turn_{1};
};

/// The plane of least absolute error, by reweighted least squares, so that a bent end does not tilt the rest.
void make_rigid(Image<float>& map, const std::vector<Point>& region, const RepairedPhoto& photo, float span) {
  constexpr int rounds = 12;
  constexpr std::size_t most_samples = 20'000;
  constexpr float least_error = 0.005f;  // Of the span.
  // A region that is narrower than this share of the photo says little about its tilt that way.
  constexpr double least_width = 0.02;
  const RegionRays rays(photo, region);
  const std::size_t step = 1 + region.size() / most_samples;
  vec3 plane(0);
  for (int round = 0; round < rounds; ++round) {
    glm::dmat3 squares(0);
    glm::dvec3 products(0);
    double total = 0;
    for (std::size_t i = 0; i < region.size(); i += step) {
      const vec3 ray = rays.of(region[i]);
      const float depth = at(map, region[i]);
      const double weight =
          round == 0 ? 1 : 1 / std::max(std::abs(glm::dot(plane, ray) - depth) / span, least_error);
      squares += weight * glm::outerProduct(glm::dvec3(ray), glm::dvec3(ray));
      products += weight * depth * glm::dvec3(ray);
      total += weight;
    }
    for (const int axis : {0, 1}) squares[axis][axis] += total * least_width * least_width;
    plane = vec3(glm::inverse(squares) * products);
  }
  parallel_each(region, [&](Point p) { at(map, p) = std::max(0.0f, glm::dot(plane, rays.of(p))); });
}

/// Only the region's own depth is mixed, and the change fades out towards its border.
void make_smooth(Image<float>& map, const Mask& region) {
  const Size size = map.size();
  const float radius_px = std::max(1.0f, smoothing_radius * side_of(size));
  const Image<float> inside_px = depth_inside(region, radius_px);
  const float fade_px = std::ranges::max(inside_px.pixels()) / 2;
  Image<float> sum(size);
  Image<float> weight(size);
  parallel_texels(size, [&](Point p) {
    at(weight, p) = at(region, p);
    at(sum, p) = at(weight, p) * at(map, p);
  });
  blur(sum, static_cast<int>(radius_px));
  blur(weight, static_cast<int>(radius_px));
  parallel_texels(size, [&](Point p) {
    if (at(region, p) != 0)
      at(map, p) =
          glm::mix(at(map, p), at(sum, p) / at(weight, p), glm::smoothstep(0.0f, fade_px, at(inside_px, p)));
  });
}

/// A thing takes a little of its ground along, as it does in a blurred map: that is far less visible than a
/// sliver of the thing left behind. Round the sky, the things are what is not marked.
Mask region_to_repair(const Repair& repair, const RepairedPhoto& photo, const MapTraits& traits) {
  constexpr float growth_share = 0.4f;  // Of the map's edges.
  Mask painted = painted_region(repair.marks, photo.area, photo.colour.size());
  if (!snaps_to_edges(repair) || repair.make == RepairKind::pinned) return painted;
  if (repair.make == RepairKind::smooth) return snapped_region(painted, photo.colour);
  const auto thing_in = [&](const Mask& rough) {
    return dilated(snapped_region(rough, photo.colour), static_cast<int>(growth_share * traits.edge_px));
  };
  return repair.make == RepairKind::sky ? complement_of(thing_in(complement_of(std::move(painted))))
                                        : thing_in(painted);
}

/// The map with the subject's depth carried over the parts of it that the map has left on the ground.
Image<float> with_missed_parts(const Image<float>& map, const Mask& subject,
                               const std::vector<Point>& texels) {
  constexpr float least_standing = 0.3f;  // Of how far the subject usually stands before its ground.
  const Image<float> ground =
      carried_on(map, [&](Point p) { return at(subject, p) == 0; }, [](Point, Point) { return true; });
  const auto standing = [&](Point p) { return at(map, p) - at(ground, p); };
  const float least = least_standing * quantile(parallel_map(texels, standing), 0.5f);
  Image<float> whole = carried_on(
      map, [&](Point p) { return at(subject, p) != 0 && standing(p) >= least; },
      [&](Point, Point p) { return at(subject, p) != 0; });
  parallel_each(texels, [&](Point p) { at(whole, p) = std::max(at(whole, p), at(map, p)); });
  return whole;
}

/// The subject only gains and its ground only loses, so whatever stands before it keeps its place.
Image<float> parted_round_subject(const Image<float>& map, const Image<float>& inside_px) {
  Image<float> parted = parted_at_border(map, inside_px);
  parallel_texels(map.size(), [&](Point p) {
    float& depth = at(parted, p);
    depth = at(inside_px, p) > 0 ? std::max(depth, at(map, p)) : std::min(depth, at(map, p));
  });
  return parted;
}

/// The median step down from the subject across its outline, or 0 if it has none.
float usual_step(const Image<float>& map, const Mask& subject, const std::vector<Point>& texels) {
  std::vector<float> steps;
  for (const Point p : texels)
    for (const Point way : four_ways)
      if (const Point q = clamped(map.size(), p + way); at(subject, q) == 0)
        steps.push_back(at(map, p) - at(map, q));
  return steps.empty() ? 0 : quantile(std::move(steps), 0.5f);
}

/// An estimate lets a subject's rim roll off into its ground. Bringing its farthest part forward leaves a
/// cliff there to matte, and room behind it.
void flatten_rim(Image<float>& map, const std::vector<Point>& texels, const MapTraits& traits) {
  constexpr float rim_share = 0.15f;
  const float level = quantile(parallel_map(texels, [&](Point p) { return at(map, p); }), rim_share);
  parallel_each(texels, [&](Point p) {
    at(map, p) += std::clamp(level - at(map, p), 0.0f, least_matte_step * traits.span);
  });
}

/// A median, since the point may be on an outline.
float picked_depth(const Image<float>& map, vec2 position) {
  const Point centre = texel_near(map.size(), position);
  std::vector values{at(map, centre)};
  for (const Point way : eight_ways) values.push_back(at(map, clamped(map.size(), centre + way)));
  return quantile(std::move(values), 0.5f);
}

}  // namespace

Image<float> fine_enough_to_repair(Image<float> inverse_depth, Size photo) {
  const float factor = 2 * least_repaired_side / side_of(photo);
  const glm::ivec2 wanted(glm::ceil(extent_of(photo) * std::min(1.0f, factor)));
  const Size size{.width = wanted.x, .height = wanted.y};
  if (side_of(inverse_depth.size()) >= std::min(least_repaired_side, side_of(size))) return inverse_depth;
  const GridMapping placement =
      GridMapping::stretching(inverse_depth.size(), {0, 0, size.width, size.height});
  Image<float> enlarged_map(size);
  parallel_texels(size, [&](Point p) { at(enlarged_map, p) = interpolated(inverse_depth, placement.of(p)); });
  return enlarged_map;
}

void fit_depth_to_matte(Image<float>& inverse_depth, const Image<std::uint8_t>& matte,
                        const MarkedArea& area) {
  const MapTraits traits = traits_of_map(inverse_depth);
  Mask subject = mask_on_grid(matte, area, inverse_depth.size());
  for (std::uint8_t& level : subject.pixels()) level = level > 127 ? 1 : 0;
  const std::vector<Point> texels = points_of(subject);
  if (texels.empty()) return;
  const Image<float> inside_px = depth_inside(subject, traits.misfit_px(subject.size()));
  inverse_depth = with_missed_parts(parted_round_subject(inverse_depth, inside_px), subject, texels);
  const float lift =
      std::max(0.0f, least_matte_step * traits.span - usual_step(inverse_depth, subject, texels));
  parallel_each(texels, [&](Point p) { at(inverse_depth, p) += lift; });
  if (traits.is_blurred()) flatten_rim(inverse_depth, texels, traits);
  soften_border(inverse_depth, inside_px, traits);
}

std::optional<float> set_subject_off(Image<float>& inverse_depth, const Image<float>& cover) {
  constexpr float least_step =
      0.1f;  // Of the span. With less, the subject may be only a bump in a landscape.
  constexpr float clearance = 0.04f;
  constexpr float stray_share = 0.01f;
  const Size size = inverse_depth.size();
  const MapTraits traits = traits_of_map(inverse_depth);
  if (!traits.is_blurred()) return std::nullopt;
  const GridMapping on_cover = GridMapping::stretching(cover.size(), {0, 0, size.width, size.height});
  Mask subject(size);
  parallel_texels(size,
                  [&](Point p) { at(subject, p) = interpolated(cover, on_cover.of(p)) > 0.5f ? 1 : 0; });
  const std::vector<Point> texels = points_of(subject);
  const Image<float> inside_px = depth_inside(subject, traits.misfit_px(size));
  Image<float> parted = parted_round_subject(inverse_depth, inside_px);
  if (usual_step(parted, subject, texels) < least_step * traits.span) return std::nullopt;

  inverse_depth = std::move(parted);
  flatten_rim(inverse_depth, texels, traits);
  const float farthest =
      quantile(parallel_map(texels, [&](Point p) { return at(inverse_depth, p); }), stray_share);
  soften_border(inverse_depth, inside_px, traits);
  return std::max(traits.range.farthest, farthest - clearance * traits.span);
}

bool repair_depth(Image<float>& inverse_depth, const Repair& repair, const RepairedPhoto& photo) {
  const Size size = inverse_depth.size();
  const MapTraits traits = traits_of_map(inverse_depth);
  const Mask region = region_to_repair(repair, photo, traits);
  const std::vector<Point> texels = points_of(region);
  if (texels.empty()) return false;
  if (repair.make == RepairKind::smooth) {
    make_smooth(inverse_depth, region);
    return true;
  }

  const Image<float> inside_px = depth_inside(region, traits.ramp_px());
  if (repair.make == RepairKind::pinned) {
    inverse_depth = carried_on(
        inverse_depth, [&](Point p) { return at(inside_px, p) <= -traits.ramp_px(); },
        [](Point, Point) { return true; });
    make_smooth(inverse_depth, region);
    return true;
  }

  const float level =
      repair.point ? picked_depth(inverse_depth, photo.area.position_of(size, vector_of(*repair.point)))
                   : traits.range.farthest;
  inverse_depth = parted_at_border(inverse_depth, inside_px);
  if (repair.make == RepairKind::rigid) {
    make_rigid(inverse_depth, texels, photo, traits.span);
  } else if (repair.make == RepairKind::sky || repair.make == RepairKind::level) {
    parallel_each(texels, [&](Point p) { at(inverse_depth, p) = level; });
  } else {
    const float step = repair.by.value_or(usual_repair_step) * traits.span;
    parallel_each(texels, [&](Point p) {
      float& depth = at(inverse_depth, p);
      depth = repair.make == RepairKind::nearer ? depth + step : std::max(0.0f, depth - step);
    });
  }
  soften_border(inverse_depth, inside_px, traits);
  return true;
}

}  // namespace oriel
