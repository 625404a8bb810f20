#include <gtest/gtest.h>

#include "prepare/slide.hpp"

// Depth with the faults that a network's estimate has.

namespace oriel::test {
namespace {

constexpr Size studio{.width = 360, .height = 300};
constexpr int outline_x = 120;
constexpr int step_px = 16;

/// A card fills the right of the picture. Its depth is `depth_at(position)`, on a grid three times as coarse.
template <class DepthAt>
Still card_at_right(const DepthAt& depth_at) {
  Still still = card_before_wall(studio, {.x = outline_x, .width = studio.width, .height = studio.height});
  still.inverse_depth = generated({.width = studio.width / 3, .height = studio.height / 3},
                                  [&](int x, int y) { return depth_at(vec2(x, y) * 3.0f + 1.0f); });
  return still;
}

float blurred_outline(float x, float half_px) {
  return glm::mix(wall_depth, card_depth, glm::smoothstep(-half_px, half_px, x - outline_x + 0.5f));
}

/// How many texels the front layer lets anything through, from `left` to the photo's right border.
int torn_texels(const Still& still, int left) {
  const LayeredImage scene = prepared(still, budget_for_slide(step_px));
  const glm::ivec2 corner(glm::round(scene.lens.centre_px - still.photo().lens.centre_px));
  int torn = 0;
  for (int y = 0; y < studio.height; ++y)
    for (int x = left; x < studio.width; ++x)
      torn += scene.colour(corner.x + x, corner.y + y).a < 255 ? 1 : 0;
  return torn;
}

TEST(Estimate, RipplesOnAHillDoNotTearIt) {
  Dice dice(3);
  const Still still = card_at_right([&](vec2 at) {
    const float hill = 0.2f * glm::smoothstep(70.0f, 0.0f, glm::distance(at, vec2(250, 150)));
    return blurred_outline(at.x, 7) + hill * dice(0.98f, 1.02f);
  });
  EXPECT_EQ(torn_texels(still, outline_x + 8), 0);
}

TEST(Estimate, AnEdgeWhoseTexelsWereRepeatedIsOneOutline) {
  // Every other column of the map nearly repeats the one before it.
  Still still = card_at_right([](vec2 /*at*/) { return 0.0f; });
  still.inverse_depth = generated(studio, [](int x, int /*y*/) {
    const int first = x - x % 2;
    return blurred_outline(static_cast<float>(first) + 0.3f * static_cast<float>(x - first), 6);
  });
  const Still truth =
      card_before_wall(studio, {.x = outline_x + step_px, .width = studio.width, .height = studio.height});
  EXPECT_EQ(count_differing(after_slide(still, {step_px, 0}), truth.colour, 18), 0);
}

}  // namespace
}  // namespace oriel::test
