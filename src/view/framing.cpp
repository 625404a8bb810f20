#include "view/framing.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include "core/statistics.hpp"

namespace oriel {
namespace {

/// The centre of cell `index` of `count`, from 0 to 1.
float cell_centre(int index, int count) {
  return (static_cast<float>(index) + 0.5f) / static_cast<float>(count);
}

constexpr int survey_cells = 128;

/// Calls `visit(cell, inverse depth, relief)` over a grid, where relief is how far a cell stands out from the
/// rest of its row. A subject does; the ground, often the nearest thing, does not.
template <class Visit>
void survey(ImageView<const float> inverse_depth, float span, const Visit& visit) {
  std::vector<float> row(survey_cells);
  for (int y = 0; y < survey_cells; ++y) {
    for (int x = 0; x < survey_cells; ++x)
      row[x] = depth_at(inverse_depth, {cell_centre(x, survey_cells), cell_centre(y, survey_cells)});
    const float backdrop = quantile(row, 0.15f);
    for (int x = 0; x < survey_cells; ++x)
      visit(glm::ivec2(x, y), row[x], std::clamp(row[x] - backdrop, 0.0f, 0.25f * span));
  }
}

/// A bell about `centre`, which is in shares of the photo.
float closeness(glm::ivec2 cell, vec2 centre, vec2 spread) {
  const vec2 off = ((vec2(cell) + 0.5f) / static_cast<float>(survey_cells) - centre) / spread;
  return std::exp(-glm::dot(off, off) / 2);
}

/// Where a share of all the weight has been passed, from 0 to 1.
float place_of_share(const std::array<float, survey_cells>& weights, float share) {
  std::array<float, survey_cells> sums{};
  std::partial_sum(weights.begin(), weights.end(), sums.begin());
  const auto index = static_cast<int>(std::ranges::lower_bound(sums, share * sums.back()) - sums.begin());
  return cell_centre(index, survey_cells);
}

}  // namespace

float depth_at(ImageView<const float> inverse_depth, vec2 share) {
  const auto index = [](float part, int count) {
    return std::clamp(static_cast<int>(part * static_cast<float>(count)), 0, count - 1);
  };
  return inverse_depth(index(share.x, inverse_depth.width()), index(share.y, inverse_depth.height()));
}

DepthSummary summarise(ImageView<const float> inverse_depth) {
  InverseDepthRange all{.farthest = inverse_depth(0, 0), .nearest = inverse_depth(0, 0)};
  for (int y = 0; y < inverse_depth.height(); ++y) {
    const auto [least, most] = std::ranges::minmax(std::span(inverse_depth.row(y), inverse_depth.width()));
    all = {.farthest = std::min(all.farthest, least), .nearest = std::max(all.nearest, most)};
  }

  std::vector<float> values;
  std::vector<Weighted> salient;
  survey(inverse_depth, all.span(), [&](glm::ivec2 cell, float value, float relief) {
    const float central = closeness(cell, vec2(0.5f), vec2(0.22f));
    salient.push_back({.value = value, .weight = central * std::max(relief, 0.002f * all.span())});
    values.push_back(value);
  });

  // A small subject before a flat backdrop is all "stray", so the trimmed range is trusted only if it is
  // wide.
  const InverseDepthRange trimmed{.farthest = quantile(values, 0.002f), .nearest = quantile(values, 0.998f)};
  return {.all = all,
          .usual = trimmed.span() > 0.02f * all.span() ? trimmed : all,
          .subject = weighted_median(std::move(salient))};
}

SubjectPlace locate_subject(ImageView<const float> inverse_depth, const DepthSummary& depth) {
  const float span = depth.usual.span();
  Image<float> weight({survey_cells, survey_cells});
  survey(inverse_depth, span, [&](glm::ivec2 cell, float value, float relief) {
    const bool at_its_depth = std::abs(value - depth.subject) < 0.2f * span && relief > 0.04f * span;
    weight(cell.x, cell.y) = at_its_depth ? relief / span : 0;
  });

  // The search narrows on its last answer, so that it ends on one of two figures and not between them.
  SubjectPlace place;
  for (const float spread : {0.25f, 0.15f, 0.12f, 0.12f}) {
    std::array<float, survey_cells> columns{};
    std::array<float, survey_cells> rows{};
    for (int y = 0; y < survey_cells; ++y) {
      for (int x = 0; x < survey_cells; ++x) {
        const float here = weight(x, y) * closeness({x, y}, {place.centre.x, 0.5f}, {spread, 0.5f});
        columns[x] += here;
        rows[y] += here;
      }
    }
    if (std::ranges::max(rows) <= 0) break;
    place = {.centre = {place_of_share(columns, 0.5f), place_of_share(rows, 0.5f)},
             .top = place_of_share(rows, 0.01f)};
  }
  return place;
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
        const vec2 reach = glm::abs(*seen + 0.5f - half_frame) / half_frame;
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
