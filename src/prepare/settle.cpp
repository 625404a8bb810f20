#include "prepare/settle.hpp"

#include "core/statistics.hpp"
#include "prepare/deblur.hpp"
#include "prepare/plateaus.hpp"
#include "prepare/ramps.hpp"
#include "prepare/reduce.hpp"

namespace oriel {
namespace {

/// A map that was enlarged is reduced again until its edges are about this wide, in texels.
constexpr float natural_edge_width = 2.5f;
/// Narrower still where nothing will smooth the ripples that compression leaves on a wide ramp.
constexpr float quick_edge_width = 1.7f;
/// A map of this side is quick to settle whatever it holds, and however small the output is.
constexpr float small_side = 256;
constexpr float preview_side = 1000;
/// A 4K frame's. The photo places the outlines of a larger map as well as the map does.
constexpr float largest_side = 2880;

constexpr int full_deblur_steps = 10;
constexpr int quick_deblur_steps = 5;
// A blurred map holds fewer true bends than a sharp one, and its surfaces are less sure at an outline.
constexpr DepthNoise sharp_noise{.bend = 1, .bend_at_outline = 5, .step = 0};
constexpr DepthNoise blurred_noise{.bend = 1.5f, .bend_at_outline = 20, .step = 9};

/// Picks texels, so that no value is made up between two surfaces.
Image<float> picked_down(ImageView<const float> map, Size size) {
  const GridMapping placement =
      GridMapping::stretching(map.size(), {.width = size.width, .height = size.height});
  Image<float> picked(size);
  parallel_texels(size, [&](Point p) { at(picked, p) = at(map, texel_near(map.size(), placement.of(p))); });
  return picked;
}

}  // namespace

DisparityScale disparity_scale(ImageView<const float> inverse_depth, float least_span) {
  constexpr int samples = 64;
  std::vector<float> values;
  for (int j = 0; j < samples; ++j)
    for (int i = 0; i < samples; ++i)
      values.push_back(inverse_depth((2 * i + 1) * inverse_depth.width() / (2 * samples),
                                     (2 * j + 1) * inverse_depth.height() / (2 * samples)));
  std::vector<vec2> rows(inverse_depth.height());
  parallel_for(inverse_depth.height(), [&](int y) {
    const auto [least, most] = std::ranges::minmax(std::span(inverse_depth.row(y), inverse_depth.width()));
    rows[y] = {least, most};
  });
  const float farthest = std::ranges::min(rows, {}, [](vec2 row) { return row.x; }).x;
  const float whole = std::ranges::max(rows, {}, [](vec2 row) { return row.y; }).y - farthest;
  // A small subject may be all that is not flat, so the stray texels still count for something.
  const float span =
      std::max({quantile(values, 0.99f) - quantile(values, 0.01f), whole / 4, least_span, 1e-9f});
  return {.farthest = farthest, .per_unit = full_disparity / span, .most = whole * full_disparity / span};
}

float enlargement_of(const EdgeSurvey& edges, Care care) {
  return std::max(1.0f,
                  std::round(edges.width / (care == Care::full ? natural_edge_width : quick_edge_width)));
}

SettledMap settle(ImageView<const float> inverse_depth, const DisparityScale& scale, Size photo, Care care) {
  EdgeSurvey survey = survey_edges(inverse_depth, scale.per_unit);
  // Repeating texels turns a ramp into stairs, each of which passes for a narrow edge. No true edge is wider,
  // in texels, at half the size.
  if (care == Care::full && side_of(inverse_depth.size()) > small_side) {
    const float halved =
        survey_edges(averaged_down(inverse_depth, reduced_by(inverse_depth.size(), 2)), scale.per_unit).width;
    if (halved > std::max(natural_edge_width, survey.width)) survey.width = 2 * halved;
  }
  const float enlargement = enlargement_of(survey, care);
  const float excess = side_of(inverse_depth.size()) / std::clamp(side_of(photo), preview_side, largest_side);
  const Size size = reduced_by(inverse_depth.size(), std::max(enlargement, excess));
  Image<float> map = enlargement == 1 && excess > 1 && !survey.is_crowded()
                         ? picked_down(inverse_depth, size)
                         : averaged_down(inverse_depth, size);
  if (size != inverse_depth.size()) survey = survey_edges(map, scale.per_unit);
  while (survey.is_crowded() && side_of(map.size()) > small_side) {
    map = averaged_down(map, reduced_by(map.size(), 2));
    survey = survey_edges(map, scale.per_unit);
  }

  for (float& value : map.pixels()) value = scale.disparity_of(value);
  map = deblurred(std::move(map), survey.width, care == Care::full ? full_deblur_steps : quick_deblur_steps);
  SettledMap settled{.surfaces = split_ramps(map, survey),
                     .edges = survey,
                     .noise = survey.is_blurred() ? blurred_noise : sharp_noise};
  if (care == Care::quick) return settled;
  if (survey.is_blurred()) join_loose_ends(settled.surfaces, map);
  smooth_surfaces(settled.surfaces, settled.noise);
  return settled;
}

}  // namespace oriel
