#include "track/iris.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <limits>
#include <numbers>

#include "track/bilinear.hpp"
#include "track/dark_spot.hpp"

namespace oriel {
namespace {

constexpr float least_rim_contrast = 6;  // Dark glasses give less.

float lid_height(std::span<const vec2> lid, float x) {
  for (std::size_t i = 1; i < lid.size(); ++i)
    if (x > lid[i - 1].x && x <= lid[i].x)
      return std::lerp(lid[i - 1].y, lid[i].y, (x - lid[i - 1].x) / (lid[i].x - lid[i - 1].x));
  return 0;
}

/// How much the picture brightens outwards across the rim of a disc, of 255, towards each corner of the eye.
struct RimContrast {
  float weaker;
  float stronger;

  /// The weaker side leads, or the sharp half of a rim would be matched by a disc of any size.
  [[nodiscard]] float overall() const { return std::lerp(weaker, stronger, 0.25f); }
};

RimContrast rim_contrast(ImageView<const Rgba8> picture, const Lids& lids, const IrisDisc& disc) {
  std::array<std::array<float, IrisDisc::spokes>, 2> steps{};
  std::array<std::size_t, 2> counts{};
  for (int i = 0; i < IrisDisc::spokes; ++i) {
    const vec2 spoke = IrisDisc::spoke(i);
    if (lids.margin_px(disc.pixel_at(spoke * disc.radius)) < 0.05f * disc.half_width()) continue;
    const vec3 step = bilinear_colour(picture, disc.pixel_at(spoke * (disc.radius + disc.blur()))) -
                      bilinear_colour(picture, disc.pixel_at(spoke * (disc.radius - disc.blur())));
    const std::size_t side = glm::dot(spoke, disc.along) > 0 ? 1 : 0;
    // A pale iris may be as bright as the white in all but one channel.
    steps[side][counts[side]++] = (std::max({step.r, step.g, step.b}) + (step.r + step.g + step.b) / 3) / 2;
  }
  // A rim shows on most spokes, so the few best, which may cross some other edge, are left out.
  const auto usual_step = [&](std::size_t side) {
    const std::span seen = std::span(steps[side]).first(counts[side]);
    std::ranges::sort(seen);
    const std::span kept = seen.first(seen.size() * 2 / 3);
    return std::ranges::fold_left(kept, 0.f, std::plus()) / static_cast<float>(kept.size() + 1);
  };
  const auto [weaker, stronger] = std::minmax({usual_step(0), usual_step(1)});
  return {weaker, stronger};
}

/// Half way between the lids, this far along the eye from the disc's centre.
vec3 colour_aside(ImageView<const Rgba8> picture, const Lids& lids, const IrisDisc& disc, float aside_px) {
  return bilinear_colour(picture, lids.to_picture({lids.from_picture(disc.centre).x + aside_px, 0.5f}));
}

/// From 0 to 1. It is low if the eye is much whiter farther out than just beside the disc, whose rim is then
/// an edge within the iris.
float meets_the_white(ImageView<const Rgba8> picture, const Lids& lids, const IrisDisc& disc) {
  float share = 1;
  for (const float side : {-1.f, 1.f}) {
    const auto whiteness = [&](float radii) {
      const float aside_px = side * (radii * disc.radius + disc.blur());
      const float x = lids.from_picture(disc.centre).x + aside_px;
      return x > 0 && x < lids.width() ? 1 + whiteness_of(colour_aside(picture, lids, disc, aside_px)) : 1;
    };
    // A soft rim has not quite reached the white.
    constexpr float white_enough = 0.82f;
    share *= std::min(
        whiteness(1) / (white_enough * std::max({whiteness(1.3f), whiteness(1.7f), whiteness(2.1f)})), 1.f);
  }
  return std::pow(share, 5.f);
}

bool has_white_beside(ImageView<const Rgba8> picture, const Lids& lids, const IrisDisc& disc) {
  // Warm light leaves a white more than this share of its weakest channel, and an animal's iris has less.
  constexpr float least_paleness = 0.65f;
  const auto is_white = [&](float side) {
    const vec3 colour = colour_aside(picture, lids, disc, side * (disc.radius + disc.blur()));
    return whiteness_of(colour) > least_paleness * std::max({colour.r, colour.g, colour.b});
  };
  return is_white(-1) && is_white(1) && rim_contrast(picture, lids, disc).weaker > least_rim_contrast;
}

}  // namespace

Lids::Lids(const std::array<vec2, 16>& outline_px)
    : corner_(outline_px[0]),
      width_(glm::distance(corner_, outline_px[8])),
      along_((outline_px[8] - corner_) / width_),
      up_(perpendicular(along_)) {
  if (glm::dot(outline_px[12] - outline_px[4], up_) < 0) up_ = -up_;
  for (int i = 0; i <= 8; ++i) {
    lower_[i] = upright(outline_px[i]);
    upper_[i] = upright(outline_px[(16 - i) % 16]);
  }
}

std::optional<Lids> Lids::through(std::span<const vec2, 4> rim_px) {
  std::array<vec2, 4> points{rim_px[0], rim_px[1], rim_px[2], rim_px[3]};
  std::ranges::sort(points, {}, [](vec2 point) { return point.x; });
  const vec2 middle = (points[0] + points[3]) / 2.f;
  const vec2 half = points[3] - middle;
  constexpr float least_half_px = 1.5f;
  if (glm::length(half) < least_half_px) return std::nullopt;
  const vec2 down = perpendicular(glm::normalize(half));
  const auto drop = [&](vec2 point) { return glm::dot(point - middle, down); };
  if (drop(points[1]) < drop(points[2])) std::swap(points[1], points[2]);
  const float gap_px = drop(points[1]) - drop(points[2]);
  if (gap_px < 2 * least_half_px) return std::nullopt;

  // A round eye is an ellipse, and a narrow one has pointed corners.
  const float power = std::lerp(1.f, 0.5f, glm::smoothstep(0.3f, 0.8f, gap_px / (2 * glm::length(half))));
  const auto arch = [&](float x) { return std::pow(std::max(1 - x * x, 0.f), power); };
  std::array<vec2, 16> outline{};
  for (int i = 0; i < 16; ++i) {
    const vec2 on_lid = points[i < 8 ? 1 : 2];
    const float its_x = std::clamp(glm::dot(on_lid - middle, half) / glm::dot(half, half), -0.6f, 0.6f);
    const float x = -std::cos(std::numbers::pi_v<float> * static_cast<float>(i) / 8);
    outline[i] = middle + half * x + down * (drop(on_lid) * arch(x) / arch(its_x));
  }
  return Lids(outline);
}

vec2 Lids::upright(vec2 pixel) const {
  return {glm::dot(pixel - corner_, along_), glm::dot(pixel - corner_, up_)};
}

vec2 Lids::from_picture(vec2 pixel) const {
  const vec2 at = upright(pixel);
  const float lower = lid_height(lower_, at.x);
  return {at.x, (at.y - lower) / std::max(lid_height(upper_, at.x) - lower, 0.5f)};
}

vec2 Lids::to_picture(vec2 at) const {
  return corner_ + along_ * at.x + up_ * std::lerp(lid_height(lower_, at.x), lid_height(upper_, at.x), at.y);
}

float Lids::margin_px(vec2 pixel) const {
  const vec2 at = upright(pixel);
  return std::min({at.y - lid_height(lower_, at.x), lid_height(upper_, at.x) - at.y, at.x, width_ - at.x});
}

vec2 Lids::level_with(vec2 pixel, float x) const {
  const vec2 at = upright(pixel);
  const Lid& lid = from_picture(pixel).y < 0.5f ? lower_ : upper_;
  return corner_ + along_ * x + up_ * (at.y - lid_height(lid, at.x) + lid_height(lid, x));
}

Rect Lids::area(float margin_px, Size picture) const {
  vec2 least(std::numeric_limits<float>::max());
  vec2 most = -least;
  for (const Lid& lid : {lower_, upper_})
    for (const vec2 at : lid) {
      const vec2 point = corner_ + along_ * at.x + up_ * at.y;
      least = glm::min(least, point - margin_px);
      most = glm::max(most, point + margin_px + 1.f);
    }
  const vec2 size(picture.width, picture.height);
  const glm::ivec2 first(glm::clamp(least, vec2(0), size - 1.f));
  const glm::ivec2 end(glm::clamp(most, vec2(first + 1), size));
  return {.x = first.x, .y = first.y, .width = end.x - first.x, .height = end.y - first.y};
}

void Lids::lower_to(vec2 pixel) {
  const vec2 at = upright(pixel);
  const auto arch = [&](float x) { return 4 * x * (width_ - x) / (width_ * width_); };
  const float drop = (lid_height(lower_, at.x) - at.y) / std::max(arch(at.x), 0.7f);
  for (vec2& point : lower_) point.y -= drop * arch(point.x);
}

vec2 IrisDisc::spoke(int index) {
  const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(index) / spokes;
  return {std::cos(angle), std::sin(angle)};
}

vec2 IrisDisc::pixel_at(vec2 offset) const {
  return centre + offset + along * ((roundness - 1) * glm::dot(offset, along));
}

vec2 IrisDisc::offset_of(vec2 pixel) const {
  return pixel - centre + along * ((1 / roundness - 1) * glm::dot(pixel - centre, along));
}

float IrisDisc::distance_to(vec2 pixel) const { return glm::length(offset_of(pixel)); }

std::optional<IrisDisc> iris_near(ImageView<const Rgba8> picture, const Lids& lids, const IrisDisc& rough) {
  // The face mesh is right to a tenth of the radius for a usual iris, but takes a large one for usual too.
  constexpr float notch = 0.04f;
  IrisDisc best = rough;
  float best_score = 0;
  for (int across = -4; across <= 4; ++across)
    for (int along = -7; along <= 7; ++along)
      for (int grown = -5; grown <= 12; ++grown) {
        const vec3 change = vec3(along, across, grown) * notch;
        IrisDisc disc = rough;
        disc.centre =
            rough.pixel_at((rough.along * change.x + perpendicular(rough.along) * change.y) * rough.radius);
        disc.radius *= 1 + change.z;
        const float score = rim_contrast(picture, lids, disc).overall() *
                            meets_the_white(picture, lids, disc) / (1 + glm::dot(change, change));
        if (score > best_score) std::tie(best, best_score) = std::pair(disc, score);
      }
  return rim_contrast(picture, lids, best).overall() > least_rim_contrast ? std::optional(best)
                                                                          : std::nullopt;
}

std::optional<IrisDisc> iris_within(ImageView<const Rgba8> picture, const Lids& lids) {
  const std::optional<IrisDisc> spot = dark_spot(picture, lids);
  if (!spot) return std::nullopt;
  // If white shows on both sides of a circle round it, the whole of that iris can move.
  for (const float share : {0.26f, 0.17f}) {
    const std::optional<IrisDisc> iris = iris_near(
        picture, lids, {.centre = spot->centre, .radius = share * lids.width(), .along = lids.along()});
    if (iris && has_white_beside(picture, lids, *iris)) return iris;
  }
  return spot;
}

}  // namespace oriel
