#include "view/framing.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <limits>
#include <utility>
#include <vector>

#include "core/statistics.hpp"

namespace oriel {
namespace {

/// The centre of cell `index` of `count`, from 0 to 1.
float cell_centre(int index, int count) {
  return (static_cast<float>(index) + 0.5f) / static_cast<float>(count);
}

float depth_at(ImageView<const float> depth, vec2 share) {
  const auto index = [](float part, int count) {
    return std::clamp(static_cast<int>(part * static_cast<float>(count)), 0, count - 1);
  };
  return depth(index(share.x, depth.width()), index(share.y, depth.height()));
}

}  // namespace

DepthSummary summarise(ImageView<const float> inverse_depth) {
  InverseDepthRange all{.farthest = inverse_depth(0, 0), .nearest = inverse_depth(0, 0)};
  for (int y = 0; y < inverse_depth.height(); ++y) {
    const auto [least, most] = std::ranges::minmax(std::span(inverse_depth.row(y), inverse_depth.width()));
    all = {.farthest = std::min(all.farthest, least), .nearest = std::max(all.nearest, most)};
  }

  // A subject stands out from the rest of its row. The ground, often the nearest thing, does not.
  constexpr int grid = 128;
  std::vector<float> values;
  std::vector<Weighted> salient;
  for (int y = 0; y < grid; ++y) {
    std::vector<float> row(grid);
    for (int x = 0; x < grid; ++x)
      row[x] = depth_at(inverse_depth, {cell_centre(x, grid), cell_centre(y, grid)});
    const float backdrop = quantile(row, 0.15f);
    for (int x = 0; x < grid; ++x) {
      const vec2 off_centre = vec2(cell_centre(x, grid), cell_centre(y, grid)) - 0.5f;
      const float central = std::exp(-glm::dot(off_centre, off_centre) / (2 * 0.22f * 0.22f));
      const float relief = std::clamp(row[x] - backdrop, 0.002f * all.span(), 0.25f * all.span());
      salient.push_back({.value = row[x], .weight = central * relief});
    }
    values.insert(values.end(), row.begin(), row.end());
  }

  // A small subject before a flat backdrop is all "stray", so the trimmed range is trusted only if it is
  // wide.
  const InverseDepthRange trimmed{.farthest = quantile(values, 0.002f), .nearest = quantile(values, 0.998f)};
  return {.all = all,
          .usual = trimmed.span() > 0.02f * all.span() ? trimmed : all,
          .subject = weighted_median(std::move(salient))};
}

float zoom_to_hide_borders(std::span<const View> views, Size frame, const PhotoCamera& photo,
                           ImageView<const float> inverse_depth, float slack_px) {
  constexpr int points_per_side = 256;
  const vec2 half_frame = vec2(frame.width, frame.height) / 2.0f;
  const vec2 extent = vec2(photo.size.width, photo.size.height) + 2 * slack_px;
  float zoom = 0;
  for (const View& view : views) {
    const Rays rays = rays_of(view, photo.lens);
    for (int i = 0; i <= points_per_side; ++i) {
      const float along = static_cast<float>(i) / points_per_side;
      for (const vec2 share : {vec2(along, 0), vec2(along, 1), vec2(0, along), vec2(1, along)}) {
        const auto seen = project(rays, share * extent - slack_px - 0.5f, depth_at(inverse_depth, share));
        if (!seen) continue;
        const vec2 reach = glm::abs(*seen - view.lens.centre_px) / half_frame;
        zoom = std::max(zoom, 1 / std::max({reach.x, reach.y, 1e-3f}));
      }
    }
  }
  return zoom;
}

Demand demand_of(std::span<const View> views, Size frame, const Lens& photo, InverseDepthRange depth) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  Demand demand{.least_px = vec2(infinity), .most_px = vec2(-infinity)};
  const vec2 last(frame.width - 1, frame.height - 1);
  for (const View& view : views) {
    const Rays rays = rays_of(view, photo);
    for (const vec2 corner : {vec2(0), vec2(last.x, 0), vec2(0, last.y), last}) {
      const EpipolarLine line = rays.through(corner);
      for (const vec2 end : {line.at(depth.farthest), line.at(depth.nearest)}) {
        demand.least_px = glm::min(demand.least_px, end);
        demand.most_px = glm::max(demand.most_px, end);
      }
      demand.shift_px_m = std::max(demand.shift_px_m, glm::length(line.slope));
    }
    demand.magnification = std::max(demand.magnification, view.lens.focal_px.x / photo.focal_px.x);
  }
  return demand;
}

}  // namespace oriel
