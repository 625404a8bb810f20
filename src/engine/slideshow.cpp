#include "engine/slideshow.hpp"

#include <algorithm>
#include <cmath>
#include <glm/vector_relational.hpp>

#include "engine/movement.hpp"
#include "view/composition.hpp"

namespace oriel {
namespace {

/// A 4:3 photo keeps 75% of itself in a 16:9 frame, and a square one 56%.
constexpr float least_kept_share = 0.62f;
/// With less room than this, a move forward would be cut too short to be seen.
constexpr float least_room_to_push = 1.15f;
constexpr float pan_deg_per_s = 9;
constexpr float widest_pan_deg = 180;

float shape_of(Size size) { return extent_of(size).x / extent_of(size).y; }

/// The best first.
std::vector<Motion> moves_that_suit(const SourceInfo& source, const Subject& subject,
                                    const SceneOptions& options) {
  using enum Motion;
  if (is_in_window(source, options)) return {orbit, sway, push_in};
  const Size frame = options.layout.contain ? source.size : options.size.value_or(source.size);
  const CropSize crop = crop_size(source.size, extent_of(frame));
  if (!subject.heads.empty() && room_to_grow(compose_crop(subject, crop), crop) < least_room_to_push)
    return {orbit, sway};
  if (!subject.heads.empty() || subject.figure) return {push_in, orbit, pull_out, ken_burns};
  return {ken_burns, source.size.height > source.size.width ? vertical : sway, push_in, pull_out};
}

/// A steady pan through the first view.
void pan_across(const SourceInfo& source, SceneOptions& options) {
  const float turn_deg = std::min(pan_deg_per_s * static_cast<float>(*options.duration_s), widest_pan_deg);
  options.panorama.sweep_deg = turn_deg;
  if (options.look) return;
  options.look = source.first_look;
  options.look->yaw_deg -= turn_deg / 2;
}

}  // namespace

Size frame_for_pictures(std::span<const Size> pictures, std::optional<float> aspect) {
  constexpr float same_shape_within = 0.02f;
  constexpr float wide = 16.0f / 9;
  const auto long_side = [](Size size) { return std::max(size.width, size.height); };
  const Size largest = std::ranges::max(pictures, {}, long_side);
  const auto [narrowest, widest] = std::ranges::minmax(pictures, {}, shape_of);
  if (!aspect && shape_of(widest) <= (1 + same_shape_within) * shape_of(narrowest))
    return default_frame(largest, /*video=*/true);
  const float shape = aspect.value_or(shape_of(widest) < 1 ? 1 / wide : wide);
  const glm::ivec2 sides(
      glm::round(vec2(shape, 1) / std::max(shape, 1.0f) * static_cast<float>(long_side(largest))));
  return default_frame({sides.x, sides.y}, /*video=*/true);
}

bool is_better_contained(Size picture, const Subject& subject, Size frame) {
  const CropSize crop = crop_size(picture, extent_of(frame));
  if (crop.covering.x * crop.covering.y < least_kept_share) return true;
  const vec2 centre = compose_crop(subject, crop).centre;
  return std::ranges::any_of(subject.heads, [&](const Head& head) {
    // What the photo itself cuts off is not the crop's loss.
    const vec2 reach =
        glm::max(centre - glm::max(head.box.least, 0.0f), glm::min(head.box.most, 1.0f) - centre);
    return glm::any(glm::greaterThan(reach, crop.covering / 2.0f + 0.01f));
  });
}

bool MoveChooser::note_use(Motion motion) {
  History& history = uses_[motion];
  history.last_shot = shot_;
  return history.count++ % 2 == 1;
}

SceneOptions MoveChooser::with_move(SceneOptions options, const SourceInfo& source, const Subject& subject,
                                    std::optional<Motion> next) {
  ++shot_;
  const bool is_open = !options.motion && !options.eye_m && options.keys.empty() && !options.window.trace &&
                       !options.style.amplitude && !options.panorama.sweep_deg;
  // A video has movement of its own, and a pan would run off the edge of a part of a sphere.
  const bool can_pan = source.fov_deg >= 360 && options.panorama.view == Projection::perspective &&
                       !is_in_window(source, options);
  if (!is_open || source.timeline || (source.traits.sphere && !can_pan)) {
    if (const std::optional<MotionOptions> motion = motion_of(source, options)) note_use(motion->motion);
    return options;
  }

  Motion motion = Motion::sway;
  if (source.traits.sphere) {
    pan_across(source, options);
  } else {
    const auto recency = [&](Motion each) {
      const int last_shot = uses_[each].last_shot;
      return std::tuple(last_shot > 0 && last_shot == shot_ - 1, each == next, last_shot);
    };
    options.motion = motion = std::ranges::min(moves_that_suit(source, subject, options), {}, recency);
  }
  // Backwards, each of these two would be the other.
  const bool turns_back = note_use(motion) && motion != Motion::push_in && motion != Motion::pull_out;
  MotionStyle& style = options.style;
  style.reverse = style.reverse != turns_back;
  style.loop = style.loop.value_or(false);
  // A camera that came to rest at each end would make every transition a stop.
  if (!*style.loop && !style.easing) style.easing = Easing::linear;
  return options;
}

}  // namespace oriel
