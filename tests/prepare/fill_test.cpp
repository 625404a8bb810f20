#include <gtest/gtest.h>

#include <numbers>

#include "prepare/slide.hpp"

namespace oriel::test {
namespace {

constexpr Rect covering_card{.x = 44, .y = 24, .width = 40, .height = 48};
constexpr int uncovered_px = 12;
/// What the card uncovers by moving right, less the rim that it may take along.
constexpr Rect uncovered{
    .x = covering_card.x, .y = covering_card.y, .width = uncovered_px - 2, .height = covering_card.height};

/// `shade_at(x, y)` runs from -1 to 1.
template <class ShadeAt>
Still patterned_wall(Rect card, const ShadeAt& shade_at) {
  return photograph(stage_size, [&](int x, int y) {
    return card.contains(x, y) ? Spot{card_colour, card_depth}
                               : Spot{vec3(60, 120, 180) + 50.0f * shade_at(x, y), wall_depth};
  });
}

auto stripes(vec2 cycles_per_px) {
  return [=](int x, int y) {
    return std::sin(2 * std::numbers::pi_v<float> * glm::dot(cycles_per_px, vec2(x, y)));
  };
}

/// The root mean square of green's difference from `other`.
float green_distance(ImageView<const Rgba8> picture, ImageView<const Rgba8> other) {
  float sum = 0;
  for (int y = 0; y < picture.height(); ++y)
    for (int x = 0; x < picture.width(); ++x)
      sum += std::pow(static_cast<float>(picture(x, y).g - other(x, y).g), 2.0f);
  return std::sqrt(sum / static_cast<float>(picture.size().area()));
}

/// How far `area` is from the true wall, where a fill with the wall's plain colour scores 1.
template <class ShadeAt>
float pattern_error(const Image<Rgba8>& frame, Rect area, const ShadeAt& shade_at) {
  const Still truth = patterned_wall({}, shade_at);
  const Still plain = patterned_wall({}, [](int, int) { return 0.0f; });
  const ImageView<const Rgba8> wanted = truth.colour.view().crop(area);
  return green_distance(frame.view().crop(area), wanted) /
         green_distance(plain.colour.view().crop(area), wanted);
}

TEST(Fill, HiddenColourComesOnlyFromTheFarSide) {
  const Still still = card_before_wall(stage_size, covering_card);
  for (const Fill fill : {Fill::patches, Fill::smooth}) {
    for (const glm::ivec2 px : {glm::ivec2(14, 0), glm::ivec2(0, -14), glm::ivec2(-10, 10)}) {
      const Still truth = card_before_wall(stage_size, moved(covering_card, px));
      EXPECT_EQ(count_differing(after_slide(still, px, fill), truth.colour, 3), 0) << px.x << "," << px.y;
    }
  }
}

TEST(Fill, StripesAreCarriedOnBehindAnObject) {
  for (const vec2 cycles_per_px : {vec2(0, 0.125f), vec2(0.125f, 0), vec2(0.07f, 0.09f)}) {
    const auto wall = stripes(cycles_per_px);
    const Image<Rgba8> frame = after_slide(patterned_wall(covering_card, wall), {uncovered_px, 0});
    EXPECT_LE(pattern_error(frame, uncovered, wall), 0.5f) << cycles_per_px.x << "," << cycles_per_px.y;
  }
}

TEST(Fill, ALineIsCarriedOnBehindAnObject) {
  const auto wall = [](int, int y) { return y >= 45 && y < 48 ? -1.0f : 0.0f; };
  const Image<Rgba8> frame = after_slide(patterned_wall(covering_card, wall), {uncovered_px, 0});
  EXPECT_LE(pattern_error(frame, uncovered, wall), 0.5f);
}

TEST(Fill, PatchesKeepTheGrainThatASmoothFillLoses) {
  Dice dice(8);
  const Still still = patterned_wall(covering_card, [&](int, int) { return dice(-0.5f, 0.5f); });
  const auto grain = [](const Image<Rgba8>& picture, Rect area) {
    return green_distance(picture.view().crop(area), picture.view().crop(moved(area, {0, 1})));
  };
  const float real = grain(still.colour, moved(uncovered, {-30, 0}));
  const float patches = grain(after_slide(still, {uncovered_px, 0}), uncovered);
  EXPECT_GE(patches, 0.5f * real);
  EXPECT_LE(patches, 1.25f * real);
  EXPECT_GE(patches, 1.5f * grain(after_slide(still, {uncovered_px, 0}, Fill::smooth), uncovered));
}

TEST(Fill, AWideGapInABusyGroundIsNotABlur) {
  Dice dice(5);
  const Image<float> blotches =
      generated({.width = 64, .height = 48}, [&](int, int) { return dice(-1.2f, 1.2f); });
  const auto wall = [&](int x, int y) { return blotches(x / 2, y / 2); };
  constexpr int wide_px = 30;
  const Image<Rgba8> frame = after_slide(patterned_wall(covering_card, wall), {wide_px, 0});
  const Rect middle{
      .x = covering_card.x + 10, .y = covering_card.y + 10, .width = wide_px - 12, .height = 28};
  const Still plain = patterned_wall({}, [](int, int) { return 0.0f; });
  const auto contrast = [&](const Image<Rgba8>& picture) {
    return green_distance(picture.view().crop(middle), plain.colour.view().crop(middle));
  };
  EXPECT_GE(contrast(frame), 0.4f * contrast(patterned_wall({}, wall).colour));
}

TEST(Fill, ThePatternGoesOnPastTheBorderAsFarAsAsked) {
  // Slanted, so that repeating or mirroring the border would not do.
  const auto wall = stripes({0.07f, 0.09f});
  const Still still = patterned_wall({}, wall);
  const LayeredImage scene = prepared(still, {.margins = {.left = 8}});
  constexpr int pan_px = 20;
  const Image<Rgba8> frame =
      frame_of(scene, still.view({-pan_px / (focal_px * wall_depth), 0, 0}), stage_size);

  const auto panned = [&](int x, int y) { return wall(x - pan_px, y); };
  EXPECT_LE(pattern_error(frame, {.x = pan_px - 8, .width = 8, .height = stage_size.height}, panned), 0.5f);
  EXPECT_EQ(count_differing(frame.view().crop({.width = 6, .height = stage_size.height}), Rgba8{.a = 255}),
            0);
}

TEST(Fill, HolesAreJustTheStripThatWasUncovered) {
  const Still still = card_before_wall(stage_size, covering_card);
  const LayeredImage scene = prepared(still, budget_for_slide(uncovered_px, Fill::holes));
  EXPECT_EQ(count_differing(frame_of(scene, still.view({}), stage_size), still.colour, 2), 0);

  const Image<Rgba8> frame =
      frame_of(scene, still.view(eye_for_slide({uncovered_px, 0}), wall_depth), stage_size);
  const Still truth = card_before_wall(stage_size, moved(covering_card, {uncovered_px, 0}));
  const Rect strip{
      .x = covering_card.x, .y = covering_card.y, .width = uncovered_px, .height = covering_card.height};
  // An outline is soft, so a pixel to either side of the strip's own may go either way.
  EXPECT_EQ(count_differing(frame.view().crop(grown(strip, -1)), hole_colour, 2), 0);
  const Rect around = grown(strip, 1);
  EXPECT_EQ(count_differing(frame, truth.colour, 2),
            count_differing(frame.view().crop(around), truth.colour.view().crop(around), 2));
}

}  // namespace
}  // namespace oriel::test
