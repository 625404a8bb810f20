#include "view/composition.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/vector_relational.hpp>
#include <utility>

namespace oriel {
namespace {

// In shares of the frame.
constexpr float eye_line = 1.0f / 3;
constexpr float headroom = 0.12f;
constexpr float room_at_rest = 0.04f;
/// At the end of a move. It is as much as a preset's pan or parallax shifts a head.
constexpr float room_in_motion = 0.02f;

/// As a clamp, but halfway between bounds that have crossed.
vec2 settled_between(vec2 value, vec2 least, vec2 most) {
  const vec2 halfway = (least + most) / 2.0f;
  return glm::clamp(value, glm::min(least, halfway), glm::max(most, halfway));
}

PhotoBox box_round(std::span<const Head> heads) {
  PhotoBox all = heads.front().box;
  for (const Head& head : heads)
    all = {.least = glm::min(all.least, head.box.least), .most = glm::max(all.most, head.box.most)};
  return all;
}

bool encloses(const PhotoBox& outer, const PhotoBox& inner) {
  return glm::all(glm::lessThanEqual(outer.least, inner.least)) &&
         glm::all(glm::lessThanEqual(inner.most, outer.most));
}

/// Large faces near the middle are those that the photo was taken of.
float prominence(const Head& head) {
  return head.face.size().x * head.face.size().y * (1 - 0.5f * std::abs(head.eyes.x - 0.5f));
}

/// The most prominent heads that fit in a crop together, or the one most prominent if that is better.
std::vector<Head> heads_that_fit(const std::vector<Head>& heads, vec2 share) {
  if (glm::all(glm::lessThanEqual(box_round(heads).size(), share))) return heads;
  // A group that must be broken up anyway leaves room for a move.
  const vec2 room = 0.85f * share;
  std::vector best{std::ranges::max(heads, {}, prominence)};
  float best_worth = prominence(best.front());
  for (const Head& leftmost : heads)
    for (const Head& topmost : heads) {
      const vec2 corner(leftmost.box.least.x, topmost.box.least.y);
      const auto is_inside = [&](const Head& head) { return encloses({corner, corner + room}, head.box); };
      float worth = 0;
      for (const Head& head : heads) worth += is_inside(head) ? prominence(head) : 0;
      if (worth <= best_worth) continue;
      best_worth = worth;
      best.clear();
      std::ranges::copy_if(heads, std::back_inserter(best), is_inside);
    }
  return best;
}

/// Of a head that is plainly too large for the crop, only the face can be kept.
PhotoBox kept_of(std::span<const Head> heads, vec2 share) {
  constexpr float plainly = 1.15f;  // A head's box errs on the large side by about this.
  PhotoBox kept = box_round(heads);
  for (const int axis : {0, 1})
    if (kept.size()[axis] > plainly * share[axis]) {
      kept.least[axis] = heads.front().face.least[axis];
      kept.most[axis] = heads.front().face.most[axis];
    }
  return kept;
}

/// Puts the eyes on the upper third, and turns away from those who would be cut in half.
vec2 centre_for_people(const Composition& chosen, std::span<const Head> everyone, vec2 share) {
  vec2 centre((chosen.kept.least.x + chosen.kept.most.x) / 2,
              chosen.subject.point.y + (0.5f - eye_line) * share.y);
  centre.y = std::min(centre.y, chosen.kept.least.y + (0.5f - headroom / 2) * share.y);
  for (const Head& other : everyone) {
    if (other.eyes.x > chosen.kept.most.x) centre.x = std::min(centre.x, other.box.least.x - share.x / 2);
    if (other.eyes.x < chosen.kept.least.x) centre.x = std::max(centre.x, other.box.most.x + share.x / 2);
  }
  return centre;
}

/// Shows as much of the scene as it can with all of the figure, and above all with its top.
vec2 centre_for_scene(const Subject& subject, vec2 share) {
  vec2 centre(subject.point.x, subject.scene_y);
  if (const std::optional<Figure>& figure = subject.figure)
    centre.y = std::min(std::max(centre.y, figure->bottom - (0.5f - room_at_rest) * share.y),
                        figure->top + (0.5f - headroom) * share.y);
  return centre;
}

/// How far each side of what is kept may move outwards during a move.
struct Leeway {
  vec2 before;
  vec2 after;
};

Leeway leeway_of(const Composition& composition, CropSize crop) {
  const vec2 half = (0.5f - room_in_motion) * crop.share();
  return {.before = glm::max(composition.kept.least - (composition.centre - half), 0.0f),
          .after = glm::max(composition.centre + half - composition.kept.most, 0.0f)};
}

float times_into(vec2 room, vec2 size) {
  const vec2 times = room / glm::max(size, 1e-6f);
  return std::min(times.x, times.y);
}

}  // namespace

CropSize crop_size(Size photo, vec2 frame, float zoom) {
  const vec2 ratio = frame / extent_of(photo);
  return {.covering = ratio / std::max(ratio.x, ratio.y), .zoom = zoom};
}

vec2 within_photo(vec2 centre, CropSize crop) {
  return settled_between(centre, crop.share() / 2.0f, 1.0f - crop.share() / 2.0f);
}

vec2 within_rim(vec2 centre, CropSize crop) {
  const vec2 room = (1.0f - crop.covering) / (2 * crop.zoom);
  return glm::clamp(centre, 0.5f - room, 0.5f + room);
}

Composition compose_crop(const Subject& subject, CropSize crop) {
  const vec2 share = crop.share();
  Composition made{.subject = subject, .kept = {.least = subject.point, .most = subject.point}};
  if (subject.heads.empty()) {
    if (subject.figure) made.kept.least.y = made.kept.most.y = subject.figure->top;
    made.centre = centre_for_scene(subject, share);
  } else {
    made.subject = subject_of(heads_that_fit(subject.heads, crop.covering));
    made.kept = kept_of(made.subject.heads, crop.covering);
    made.centre = centre_for_people(made, subject.heads, share);
  }
  const vec2 half = (0.5f - room_at_rest) * share;
  made.centre = within_photo(
      settled_between(within_rim(made.centre, crop), made.kept.most - half, made.kept.least + half), crop);
  return made;
}

float most_zoom_keeping(const Subject& subject, CropSize crop) {
  return std::max(
      1.0f, times_into((1 - 2 * room_in_motion) * crop.covering, compose_crop(subject, crop).kept.size()));
}

float room_to_grow(const Composition& composition, CropSize crop) {
  const Leeway leeway = leeway_of(composition, crop);
  return 1 + times_into(leeway.before + leeway.after, composition.kept.size());
}

vec2 heading_for(const Composition& composition, CropSize crop, float growth) {
  vec2 point = composition.subject.point;
  Leeway leeway = leeway_of(composition, crop);
  if (composition.subject.figure) {
    // A tall figure's point may lie at the frame's edge, or past it; and its top needs air to the end.
    point.y = std::min(point.y, composition.centre.y + crop.share().y / 4);
    leeway.before.y /= 2;
    leeway.after.y = 1;
  }
  if (growth <= 1.001f) return point;
  // Growing about p moves a side at s by (growth - 1) * (s - p).
  return settled_between(point, composition.kept.most - leeway.after / (growth - 1),
                         composition.kept.least + leeway.before / (growth - 1));
}

}  // namespace oriel
