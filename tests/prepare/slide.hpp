#pragma once

#include "support/frames.hpp"
#include "support/scenes.hpp"

namespace oriel::test {

inline constexpr Size stage_size{.width = 128, .height = 96};

/// The view in which the wall stays where it is and the card has moved by `px`.
inline Image<Rgba8> after_slide(const Still& still, vec2 px, Fill fill = Fill::patches) {
  const LayeredImage scene = prepared(still, budget_for_slide(glm::length(px), fill));
  return frame_of(scene, still.view(eye_for_slide(px), wall_depth), still.size());
}

inline Rect moved(Rect area, glm::ivec2 px) {
  return {.x = area.x + px.x, .y = area.y + px.y, .width = area.width, .height = area.height};
}

inline Rect grown(Rect area, int px) {
  return {.x = area.x - px, .y = area.y - px, .width = area.width + 2 * px, .height = area.height + 2 * px};
}

/// The inverse depth of the deepest surface that a scene has behind a pixel of its photo.
inline float deepest_at(const LayeredImage& scene, const Still& still, int x, int y) {
  const glm::ivec2 texel(glm::round(vec2(x, y) + scene.lens.centre_px - still.photo().lens.centre_px));
  const float nearness = scene.nearness_of(scene.layer_count() - 1)(texel.x, texel.y);
  return scene.depth.farthest + scene.depth.span() * nearness / max_nearness;
}

}  // namespace oriel::test
