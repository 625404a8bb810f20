#include "view/subject.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <numeric>
#include <utility>

#include "core/statistics.hpp"
#include "view/framing.hpp"
#include "view/window.hpp"

namespace oriel {
namespace {

// Heads. Lengths are in faces: the distance from the eyes to the chin, which is about half a head's height.

/// How far a head goes from between the eyes in one direction.
struct HeadReach {
  float least;  ///< The skull.
  float usual;  ///< With a full head of hair.
  float most;   ///< With a hat, or the back of a head in profile.
};

constexpr HeadReach reach_up{.least = 0.9f, .usual = 1.2f, .most = 2.2f};
constexpr HeadReach reach_aside{.least = 0.7f, .usual = 0.95f, .most = 1.7f};
/// A face that is smaller than this share of the largest belongs to a passer-by.
constexpr float least_face_share = 0.3f;

/// Where the depth falls away behind a head, or the usual reach if it does not. `step` is one face long.
float outline_along(ImageView<const float> inverse_depth, float span, const Head& head, vec2 step,
                    HeadReach reach) {
  constexpr float stride = 0.05f;
  constexpr float least_drop = 0.1f;  // Of the span. A smaller one may be the head's own curve.
  constexpr float wisps = 0.1f;       // Depth maps miss the outermost hair.
  std::vector<float> profile(static_cast<std::size_t>(reach.most / stride));
  for (std::size_t i = 0; i < profile.size(); ++i)
    profile[i] = depth_at(inverse_depth, head.eyes + step * (stride * static_cast<float>(i)));
  const float drop = head.inverse_depth - std::ranges::min(profile);
  if (drop <= least_drop * span) return reach.usual;
  const auto outside =
      std::ranges::find_if(profile, [&](float value) { return value < head.inverse_depth - drop / 2; });
  return std::max(reach.least, stride * static_cast<float>(outside - profile.begin()) + wisps);
}

/// `face` is the length of a face along each side of the photo.
Head head_round(const FacePlace& place, vec2 face, ImageView<const float> inverse_depth, float span) {
  std::vector<float> round_eyes;
  for (int y = -2; y <= 2; ++y)
    for (int x = -3; x <= 3; ++x)
      round_eyes.push_back(depth_at(inverse_depth, place.eyes + 0.1f * face * vec2(x, y)));
  Head head{.eyes = place.eyes, .inverse_depth = quantile(std::move(round_eyes), 0.5f)};

  const auto outline = [&](vec2 direction, HeadReach reach) {
    return outline_along(inverse_depth, span, head, direction * face, reach);
  };
  const auto box = [&](vec2 before, float right) {
    const vec2 jaw = face * vec2(0.3f, 0.08f);
    return PhotoBox{
        .least = glm::clamp(glm::min(place.eyes - face * before, place.chin - jaw), 0.0f, 1.0f),
        .most = glm::clamp(glm::max(place.eyes + face * vec2(right, 0), place.chin + jaw), 0.0f, 1.0f)};
  };
  head.face = box({0.55f, 0.35f}, 0.55f);
  head.box = box({outline({-1, 0}, reach_aside), outline({0, -1}, reach_up)}, outline({1, 0}, reach_aside));
  return head;
}

std::vector<Head> heads_round(std::span<const FacePlace> faces, Size picture,
                              ImageView<const float> inverse_depth, float span) {
  const auto length_px = [&](const FacePlace& face) {
    return glm::length((face.chin - face.eyes) * extent_of(picture));
  };
  const float largest_px = length_px(std::ranges::max(faces, {}, length_px));
  std::vector<Head> heads;
  for (const FacePlace& face : faces)
    if (length_px(face) >= least_face_share * largest_px)
      heads.push_back(head_round(face, length_px(face) / extent_of(picture), inverse_depth, span));
  return heads;
}

// Everything else is judged on a grid over the photo.

constexpr int grid_cells = 128;

struct GridCell {
  vec2 place;
  float inverse_depth;
  /// How far it stands out from the rest of its row. A figure does; the ground, often the nearest thing, does
  /// not.
  float relief;
  float detail;  ///< From 0 for blank to 1.
};

/// It saturates, so that ripples count as much as gravel, and it is 0 for a gradient and a sensor's noise.
float detail_at(ImageView<const Rgba8> picture, vec2 place) {
  constexpr float blank_levels = 2;
  constexpr float busy_levels = 10;
  constexpr int taps = 3;
  const vec2 extent = extent_of(picture.size());
  const auto level = [&](vec2 pixel) {
    const glm::ivec2 at(glm::clamp(pixel, vec2(0), extent - 1.0f));
    const Rgba8 colour = picture(at.x, at.y);
    return static_cast<float>(colour.r + 2 * colour.g + colour.b) / 4;
  };
  const vec2 step_px = glm::max(extent / float{grid_cells * taps}, 1.0f);
  float change = 0;
  for (int y = 0; y < taps; ++y)
    for (int x = 0; x < taps; ++x) {
      const vec2 pixel = place * extent + (vec2(x, y) - taps / 2.0f) * step_px;
      const float here = level(pixel);
      change += std::abs(level(pixel + vec2(step_px.x, 0)) - here) +
                std::abs(level(pixel + vec2(0, step_px.y)) - here);
    }
  return glm::smoothstep(blank_levels, busy_levels, change / (taps * taps));
}

std::vector<GridCell> grid_over(ImageView<const float> inverse_depth, ImageView<const Rgba8> picture,
                                float span) {
  std::vector<GridCell> grid;
  std::vector<float> row(grid_cells);
  for (int y = 0; y < grid_cells; ++y) {
    const auto place = [&](int x) { return (vec2(x, y) + 0.5f) / float{grid_cells}; };
    for (int x = 0; x < grid_cells; ++x) row[x] = depth_at(inverse_depth, place(x));
    const float backdrop = quantile(row, 0.15f);
    for (int x = 0; x < grid_cells; ++x)
      grid.push_back({.place = place(x),
                      .inverse_depth = row[x],
                      .relief = std::clamp(row[x] - backdrop, 0.0f, 0.25f * span),
                      .detail = picture.width() > 0 ? detail_at(picture, place(x)) : 1});
  }
  return grid;
}

/// A bell about `centre`.
float closeness(vec2 place, vec2 centre, vec2 spread) {
  const vec2 off = (place - centre) / spread;
  return std::exp(-glm::dot(off, off) / 2);
}

/// A plain thing can be the subject too, but what is blurred or blank seldom is.
float appeal(const GridCell& cell) { return 0.3f + cell.detail; }

/// A weight, summed along the grid's columns or its rows.
struct Marginal {
  std::array<float, grid_cells> sums{};

  [[nodiscard]] float peak() const { return std::ranges::max(sums); }

  /// Where a share of all the weight has been passed.
  [[nodiscard]] float place_of(float share) const {
    std::array<float, grid_cells> passed{};
    std::partial_sum(sums.begin(), sums.end(), passed.begin());
    const auto index = std::ranges::lower_bound(passed, share * passed.back()) - passed.begin();
    return (static_cast<float>(index) + 0.5f) / grid_cells;
  }
};

struct Marginals {
  Marginal columns;
  Marginal rows;
};

template <class Weight>
Marginals marginals_of(std::span<const GridCell> grid, const Weight& weight_of) {
  Marginals sums;
  for (std::size_t i = 0; i < grid.size(); ++i) {
    const float weight = weight_of(grid[i]);
    sums.columns.sums[i % grid_cells] += weight;
    sums.rows.sums[i / grid_cells] += weight;
  }
  return sums;
}

/// The photo's own middle, unless its detail clearly lies to one side.
vec2 middle_of_detail(std::span<const GridCell> grid) {
  constexpr float least_offset = 0.04f;
  const Marginals detail = marginals_of(grid, [](const GridCell& cell) { return cell.detail; });
  if (detail.rows.peak() <= 0) return vec2(0.5f);
  const vec2 off = vec2(detail.columns.place_of(0.5f), detail.rows.place_of(0.5f)) - 0.5f;
  return 0.5f + off * glm::step(least_offset, glm::abs(off));
}

float salient_inverse_depth(std::span<const GridCell> grid, float span) {
  std::vector<Weighted> salient;
  for (const GridCell& cell : grid)
    salient.push_back({.value = cell.inverse_depth,
                       .weight = closeness(cell.place, vec2(0.5f), vec2(0.22f)) * appeal(cell) *
                                 std::max(cell.relief, 0.002f * span)});
  return weighted_median(std::move(salient));
}

/// Gives the subject a figure, if one stands out at its depth.
void locate_figure(std::span<const GridCell> grid, float span, Subject& subject) {
  float x = 0.5f;
  float spread = 0;
  const auto weight_of = [&](const GridCell& cell) {
    if (std::abs(cell.inverse_depth - subject.inverse_depth) >= 0.2f * span || cell.relief <= 0.04f * span)
      return 0.0f;
    return cell.relief / span * appeal(cell) * closeness(cell.place, {x, 0.5f}, {spread, 0.5f});
  };
  // The search narrows on its last answer, so that it ends on one of two figures and not between them.
  Marginal rows;
  for (const float narrowed : {0.25f, 0.15f, 0.12f, 0.12f}) {
    spread = narrowed;
    const Marginals sums = marginals_of(grid, weight_of);
    if (sums.rows.peak() <= 0) return;
    x = sums.columns.place_of(0.5f);
    rows = sums.rows;
  }
  // What runs out of the top of the photo, as a cliff or a wall does, is scenery with no head to keep.
  if (rows.sums.front() > 0.15f * rows.peak()) return;

  // An animal's head is at its top, and may be well to one side of its body.
  constexpr float upper_share = 0.4f;
  const float waist = rows.place_of(upper_share);
  const Marginals upper =
      marginals_of(grid, [&](const GridCell& cell) { return cell.place.y <= waist ? weight_of(cell) : 0; });
  subject.figure = {.top = rows.place_of(0.003f), .bottom = rows.place_of(0.99f)};
  subject.point = {upper.columns.place_of(0.5f), waist};
}

}  // namespace

Size survey_size(Size photo) {
  return size_in_shape(extent_of(photo), std::min(survey_side_px, std::max(photo.width, photo.height)));
}

Subject find_subject(ImageView<const float> inverse_depth, ImageView<const Rgba8> picture,
                     std::span<const FacePlace> faces) {
  const float span = summarise(inverse_depth).usual.span();
  if (!faces.empty()) return subject_of(heads_round(faces, picture.size(), inverse_depth, span));

  const std::vector<GridCell> grid = grid_over(inverse_depth, picture, span);
  const vec2 middle = middle_of_detail(grid);
  Subject subject{.point = middle, .inverse_depth = salient_inverse_depth(grid, span), .scene_y = middle.y};
  locate_figure(grid, span, subject);
  return subject;
}

Subject subject_of(std::vector<Head> heads) {
  vec3 sum(0);
  std::vector<Weighted> depths;
  for (const Head& head : heads) {
    const float area = std::max(head.face.size().x * head.face.size().y, 1e-9f);
    sum += area * vec3(head.eyes, 1);
    depths.push_back({.value = head.inverse_depth, .weight = area});
  }
  return {.heads = std::move(heads),
          .point = vec2(sum) / sum.z,
          .inverse_depth = weighted_median(std::move(depths))};
}

Subject subject_at(ImageView<const float> inverse_depth, vec2 point) {
  return {.point = point, .inverse_depth = depth_at(inverse_depth, point), .scene_y = point.y};
}

}  // namespace oriel
