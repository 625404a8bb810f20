#include "view/layout.hpp"

#include <gtest/gtest.h>

#include "support/pictures.hpp"

namespace oriel::test {
namespace {

TEST(Rig, MovesPointsAlongRowsAloneAndHoldsTheFocusPlane) {
  const Lens lens = centred_lens({800, 600}, 700);
  for (const float roll_deg : {0.0f, 20.0f}) {
    const View centre{
        .eye_m = {0.02, -0.01, -0.1}, .look = {.roll_deg = roll_deg}, .inverse_focus = 0.5, .lens = lens};
    for (const vec2 point : {vec2(10, 20), vec2(790, 580)}) {
      const auto disparity = [&](float depth) {
        return *project(rays_of(beside(centre, -0.03f), lens), point, depth) -
               *project(rays_of(beside(centre, 0.03f), lens), point, depth);
      };
      EXPECT_GT(disparity(1).x, 10);  // The left eye sees what is near farther to the right.
      EXPECT_NEAR(disparity(0.5f).x, 0, 0.01f);
      EXPECT_LT(disparity(0).x, -10);
      for (const float depth : {0.0f, 0.5f, 1.0f}) EXPECT_NEAR(disparity(depth).y, 0, 0.01f);
    }
  }
}

TEST(Layout, AnAspectGivesTheUsualVideoSizes) {
  const auto frame = [](float aspect, bool contain) {
    return plan_layout({.aspect = aspect, .contain = contain}, {}, {4032, 3024}, true)->frame;
  };
  for (const bool contain : {false, true}) {
    EXPECT_EQ(frame(9.0f / 16, contain), (Size{1080, 1920}));
    EXPECT_EQ(frame(16.0f / 9, contain), (Size{1920, 1080}));
    EXPECT_EQ(frame(1, contain), (Size{1920, 1920}));
  }
}

TEST(Layout, AQuiltRunsFromTheLeftmostViewAtTheBottomLeft) {
  const Layout layout =
      *plan_layout({.arrangement = Arrangement::quilt, .quilt = quilt_presets()[0]}, {}, {64, 48}, false);
  EXPECT_EQ(layout.frame, (Size{3360, 3360}));
  ASSERT_EQ(layout.tiles.size(), 48U);
  EXPECT_EQ(layout.tiles[0].area, (Rect{0, 2800, 420, 560}));
  EXPECT_EQ(layout.tiles[1].area, (Rect{420, 2800, 420, 560}));
  EXPECT_EQ(layout.tiles[47].area, (Rect{2940, 0, 420, 560}));
  for (int i = 0; i < 48; ++i) EXPECT_NEAR(layout.tiles[i].side, i / 47.0 - 0.5, 1e-6);
}

TEST(Layout, EveryQuiltHasEvenSidesAsVideoAndViewsOfItsDisplaysShape) {
  for (const Quilt& quilt : quilt_presets()) {
    const Layout layout =
        *plan_layout({.arrangement = Arrangement::quilt, .quilt = quilt}, {}, {64, 48}, true);
    EXPECT_EQ((layout.frame.width | layout.frame.height) % 2, 0) << quilt.name;
    EXPECT_NEAR(extent_of(layout.view).x / extent_of(layout.view).y, *quilt.aspect, 0.002) << quilt.name;
  }
}

TEST(Layout, AQuiltsNameTellsItsGridOnce) {
  const LayoutOptions go{.arrangement = Arrangement::quilt, .quilt = quilt_presets()[1]};
  EXPECT_EQ(with_quilt_tag("out/cat.png", go, {}), "out/cat_qs11x6a0.5625.png");
  EXPECT_EQ(with_quilt_tag("cat_qs8x6a0.75z1.2.mp4", go, {}), "cat_qs11x6a0.5625z1.2.mp4");
  EXPECT_EQ(with_quilt_tag("my_qsl_taxi.png", go, {}), "my_qsl_taxi_qs11x6a0.5625.png");
  EXPECT_EQ(with_quilt_tag("-", go, {}), "-");
  EXPECT_EQ(with_quilt_tag("cat.png", {}, Size{4, 3}), "cat.png");
}

}  // namespace
}  // namespace oriel::test
