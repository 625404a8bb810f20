#include "prepare/stereo/match.hpp"

#include <optional>

#include "core/statistics.hpp"
#include "prepare/stereo/consistency.hpp"
#include "prepare/stereo/gaps.hpp"
#include "prepare/stereo/refine.hpp"

namespace oriel {
namespace {

constexpr double most_matched_px = 2'100'000;
constexpr double most_costs = 210e6;  ///< Pixels times disparities.
constexpr double rough_px = 130'000;  ///< Of the first look, which tries every disparity that there could be.

/// The greatest disparity that is looked for, in widths.
float reach_of(PairShape shape) { return shape == PairShape::ring ? 0.04f : 0.25f; }

struct OwnedPair {
  Image<Rgba8> left, right;

  [[nodiscard]] EyePair view() const { return {left, right}; }
};

OwnedPair filtered_down(const EyePair& eyes, Size size) {
  return {oriel::filtered_down(eyes.left, size), oriel::filtered_down(eyes.right, size)};
}

/// In widths.
struct DisparityRange {
  float least = 0;
  float most = 0;
};

DisparitySearch search_for(DisparityRange range, int width_px) {
  const int first = static_cast<int>(std::floor(range.least * static_cast<float>(width_px))) - 1;
  const int last = static_cast<int>(std::ceil(range.most * static_cast<float>(width_px))) + 1;
  return {.first = first, .count = (last - first + disparity_group) / disparity_group * disparity_group};
}

void forget(Image<float>& disparity, const Mask& blank) {
  std::ranges::transform(disparity.pixels(), blank.pixels(), disparity.pixels().begin(),
                         [](float value, std::uint8_t is_blank) { return is_blank != 0 ? NAN : value; });
}

/// Only what has texture and both eyes agree on, in patches of some size.
Disparities checked_match(const EyePair& eyes, DisparitySearch search) {
  Disparities both = match_semi_globally(eyes, search);
  cross_check(both);
  parallel_for(2, [&](int eye) {
    Image<float>& disparity = eye == 0 ? both.left : both.right;
    forget(disparity, blank_parts(brightness_of(eye == 0 ? eyes.left : eyes.right)));
    drop_doubtful_patches(disparity, eye == 0 ? Eye::left : Eye::right, eyes);
  });
  return both;
}

/// What a first look finds, with room for small things that it misses.
DisparityRange rough_range(const EyePair& eyes, PairShape shape) {
  constexpr float outliers = 0.001f;
  const OwnedPair small = filtered_down(eyes, with_area_at_most(eyes.left.size(), rough_px));
  const int width = small.left.width();
  const Disparities both = checked_match(small.view(), search_for({.most = reach_of(shape)}, width));
  std::vector<float> found;
  std::ranges::copy_if(both.left.pixels(), std::back_inserter(found),
                       [](float value) { return !std::isnan(value); });
  if (found.empty()) return {};
  const float least = quantile(found, outliers);
  const float most = quantile(std::move(found), 1 - outliers);
  const float room = 1 + (most - least) / 10;
  return {.least = std::max(0.0f, least - room) / static_cast<float>(width),
          .most = (most + room) / static_cast<float>(width)};
}

/// With `margin_px` of its other side added to each side.
Image<Rgba8> wrapped_round(const Image<Rgba8>& picture, int margin_px) {
  const int width = picture.width();
  Image<Rgba8> wide({.width = width + 2 * margin_px, .height = picture.height()});
  parallel_for(picture.height(), [&](int y) {
    const Rgba8* const row = picture.row(y);
    std::copy_n(row, margin_px,
                std::copy_n(row, width, std::copy_n(row + width - margin_px, margin_px, wide.row(y))));
  });
  return wide;
}

/// Takes the margins off again. They fade into each other, so that no step is left at the seam.
EyeMatch unwrapped(const EyeMatch& wide, int margin_px) {
  const Rect inner{
      .x = margin_px, .width = wide.disparity.width() - 2 * margin_px, .height = wide.disparity.height()};
  EyeMatch match{Image<float>(wide.disparity.view().crop(inner)), Mask(wide.measured.view().crop(inner))};
  const int fade_px = margin_px / 2;
  for (int y = 0; y < inner.height; ++y)
    for (int x = 0; x < fade_px; ++x)
      match.disparity(x, y) = glm::mix(wide.disparity(margin_px + inner.width + x, y), match.disparity(x, y),
                                       static_cast<float>(x) / static_cast<float>(fade_px));
  return match;
}

EyeMatch finished(Image<float> disparity, Eye eye, ImageView<const Rgba8> colour, const Image<float>& own,
                  const Image<float>& other) {
  const Mask blank = blank_parts(own);
  // Nothing lies past infinity, so such a match is false.
  std::ranges::replace_if(disparity.pixels(), [](float value) { return value < -0.5f; }, NAN);
  Mask measured(disparity.size());
  std::ranges::transform(disparity.pixels(), measured.pixels().begin(),
                         [](float value) { return std::isnan(value) ? 0 : 1; });
  if (!std::ranges::contains(measured.pixels(), 1))
    return {Image<float>(disparity.size(), 0), std::move(measured)};
  grow_near_sides(disparity, colour, eye);
  fill_from_far_side(disparity, blank);
  fit_steps_to_edges(disparity, colour, measured);
  refine_disparity(disparity,
                   {.eye = eye, .own = &own, .other = &other, .measured = &measured, .blank = &blank});
  for (float& value : disparity.pixels()) value = std::max(value, 0.0f);
  return {std::move(disparity), std::move(measured)};
}

PairMatch match_level_pair(const EyePair& eyes, DisparitySearch search) {
  Disparities both = checked_match(eyes, search);
  const Image<float> left = brightness_of(eyes.left);
  const Image<float> right = brightness_of(eyes.right);
  PairMatch match;
  parallel_for(2, [&](int eye) {
    if (eye == 0) {
      match.left = finished(std::move(both.left), Eye::left, eyes.left, left, right);
    } else {
      match.right = finished(std::move(both.right), Eye::right, eyes.right, right, left);
    }
  });
  return match;
}

struct Levelling {
  EyeAlignment alignment;
  std::vector<float> disparities;  ///< Of the ties, in widths.
  DisparityRange range;            ///< Of those, less the strays.
  float rise_to_bottom = 0;        ///< The correlation of disparity with how low in the picture a tie is.
};

float correlation(const std::vector<vec2>& samples) {
  const vec2 mean =
      std::ranges::fold_left(samples, vec2(0), std::plus()) / static_cast<float>(samples.size());
  vec3 sums(1e-12f, 1e-12f, 0);
  for (const vec2 sample : samples)
    sums += vec3((sample - mean) * (sample - mean), (sample.x - mean.x) * (sample.y - mean.y));
  return sums.z / std::sqrt(sums.x * sums.y);
}

/// A false tie can lie in the right row by chance, but then no other is near it in both place and disparity.
std::vector<float> supported(const std::vector<vec3>& ties, float side_px) {
  constexpr int least_support = 3;  // With the tie itself.
  std::vector<float> disparities;
  for (const vec3 tie : ties) {
    const auto supports = [&](vec3 other) {
      return glm::distance(vec2(tie), vec2(other)) < side_px / 6 &&
             std::abs(tie.z - other.z) < 1 + side_px / 200;
    };
    if (std::ranges::count_if(ties, supports) >= least_support) disparities.push_back(tie.z);
  }
  return disparities;
}

std::expected<Levelling, PairFault> level(const EyePair& eyes, PairShape shape) {
  constexpr int least_ties = 8;
  constexpr int most_tries_a_tie = 12;
  TiePoints ties = find_tie_points(eyes, reach_of(shape));
  if (ties.tried < 2 * least_ties) return std::unexpected(PairFault::featureless);
  const Size size = eyes.left.size();
  Levelling found{.alignment = fit_alignment(eyes, ties.found, shape != PairShape::flat)};
  std::vector<vec3> places;
  std::vector<vec2> heights;
  for (const TiePoint& tie : ties.found) {
    const float disparity =
        found.alignment.source_of(tie.right, size).x - 2 * tie.right.x + static_cast<float>(tie.left.x);
    places.emplace_back(tie.left, disparity);
    heights.emplace_back(tie.left.y, disparity);
  }
  found.disparities = supported(places, side_of(size));
  if (std::ssize(found.disparities) < std::max(least_ties, ties.tried / most_tries_a_tie))
    return std::unexpected(PairFault::unrelated);
  for (float& disparity : found.disparities) disparity /= extent_of(size).x;
  constexpr float strays = 0.01f;
  found.range = {quantile(found.disparities, strays), quantile(found.disparities, 1 - strays)};
  found.rise_to_bottom = correlation(heights);
  return found;
}

/// Pairs are often shifted to put all behind the screen, so the sign of disparity is only a hint.
bool looks_swapped(const EyePair& eyes, const Levelling& found, PairShape shape) {
  constexpr float clear_evidence = 4;
  constexpr double looked_at_px = 300'000;
  const OwnedPair small = filtered_down(eyes, with_area_at_most(eyes.left.size(), looked_at_px));
  const Image<Rgba8> right = aligned(small.right, found.alignment, shape == PairShape::ring);
  const EyePair level_eyes{small.left, right};
  const float evidence =
      evidence_of_order(checked_match(level_eyes, search_for(found.range, right.width())), level_eyes);
  if (std::abs(evidence) > clear_evidence) return evidence < 0;
  const bool is_behind = found.range.most < -found.range.least / 4;
  return is_behind && (shape != PairShape::flat || found.rise_to_bottom <= 0);
}

}  // namespace

Size matching_size(Size eye) { return with_area_at_most(eye, most_matched_px); }

std::expected<PairSurvey, PairFault> survey_pair(const EyePair& eyes, PairShape shape) {
  constexpr float least_parallax_px = 0.25f;
  OwnedPair pair = filtered_down(eyes, matching_size(eyes.left.size()));
  std::expected<Levelling, PairFault> found = level(pair.view(), shape);
  if (!found) return std::unexpected(found.error());
  const float width = extent_of(pair.left.size()).x;
  if (std::max(-found->range.least, found->range.most) * width < least_parallax_px)
    return std::unexpected(PairFault::identical);
  const bool swapped = looks_swapped(pair.view(), *found, shape);
  if (swapped) {
    std::swap(pair.left, pair.right);
    found = level(pair.view(), shape);
    if (!found) return std::unexpected(found.error());
  }
  PairSurvey survey{.swapped = swapped, .alignment = found->alignment};
  if (found->range.least * width < -least_parallax_px) survey.alignment.shift.x = -found->range.least;
  return survey;
}

PairMatch match_pair(const EyePair& eyes, const EyeAlignment& alignment, PairShape shape) {
  OwnedPair pair = filtered_down(eyes, matching_size(eyes.left.size()));
  pair.right = aligned(pair.right, alignment, shape == PairShape::ring);
  if (shape != PairShape::flat)
    pair.right = with_heights_matched(pair.right, find_tie_points(pair.view(), reach_of(shape)).found);
  const DisparityRange range = rough_range(pair.view(), shape);
  Size size = pair.left.size();
  while (static_cast<double>(size.area()) * search_for(range, size.width).count > most_costs)
    size = with_area_at_most(size, 0.9 * static_cast<double>(size.area()));
  if (size != pair.left.size()) pair = filtered_down(pair.view(), size);
  const DisparitySearch search = search_for(range, size.width);
  if (shape != PairShape::ring) return match_level_pair(pair.view(), search);

  const int margin_px = std::min(size.width, 2 * (search.first + search.count));
  pair = {wrapped_round(pair.left, margin_px), wrapped_round(pair.right, margin_px)};
  const PairMatch wide = match_level_pair(pair.view(), search);
  return {unwrapped(wide.left, margin_px), unwrapped(wide.right, margin_px)};
}

}  // namespace oriel
