#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "render/each_backend.hpp"
#include "support/scenes.hpp"

namespace oriel::test {
namespace {

struct ClutterScene {
  Still still = clutter({.width = 75, .height = 53}, 4);
  LayeredImage scene = prepared(still, budget_for_slide(8));
  View view = still.view({0.07f, -0.04f, -0.1f}, 0.3f);
};

constexpr std::array all_methods{Method::layers, Method::shift, Method::search, Method::splat};

TEST_P(Picture, AFrameInsideALargerOneLeavesTheRestAlone) {
  const ClutterScene stage;
  constexpr Rgba8 untouched{.r = 1, .g = 2, .b = 3, .a = 4};
  constexpr Rect area{.x = 3, .y = 2, .width = 75, .height = 53};
  for (const Method method : all_methods) {
    const auto renderer = renderer_on(GetParam(), stage.scene, {.method = method});
    Image<Rgba8> canvas({.width = 101, .height = 70}, untouched);
    ASSERT_TRUE(renderer->draw(stage.view, canvas.view().crop(area)));
    EXPECT_EQ(count_differing(canvas.view().crop(area), frame_of(*renderer, stage.view, area.size())), 0);
    EXPECT_EQ(count_differing(canvas, untouched), area.size().area());
  }
}

TEST_P(Picture, AFrameDoesNotDependOnThoseBeforeIt) {
  const ClutterScene stage;
  const auto renderer = renderer_on(GetParam(), stage.scene);
  const Image<Rgba8> first = frame_of(*renderer, stage.view, stage.still.size());
  for (const Size other : {Size{140, 90}, Size{1, 1}}) {
    frame_of(*renderer, stage.still.view({-0.1f, 0, 0}), other);
    EXPECT_EQ(count_differing(frame_of(*renderer, stage.view, stage.still.size()), first), 0);
  }
}

TEST_P(Picture, AViewFarFromThePhotoIsBlack) {
  const ClutterScene stage;
  const Lens lens = stage.view.lens;
  const std::array views{View{.look = {.yaw_deg = 180}, .lens = lens},
                         View{.eye_m = {0.1f, 0, -0.2f}, .look = {.yaw_deg = 180}, .lens = lens},
                         View{.eye_m = {0.1f, 0, 0.2f}, .look = {.yaw_deg = 90}, .lens = lens},
                         View{.eye_m = {0, 0.1f, 0}, .look = {.pitch_deg = -90}, .lens = lens},
                         View{.eye_m = {1e3f, 0, 0}, .lens = lens},
                         View{.eye_m = {-1e9f, 1e9f, 0}, .lens = lens}};
  for (const Method method : all_methods) {
    const auto renderer = renderer_on(GetParam(), stage.scene, {.method = method});
    for (const View& view : views)
      EXPECT_EQ(count_differing(frame_of(*renderer, view, stage.still.size()), Rgba8{.a = 255}), 0)
          << "method " << static_cast<int>(method) << ", view " << &view - views.data();
  }
}

TEST(Renderer, RefusesAnEyePastTheFocusPlaneOrTheScene) {
  const ClutterScene stage;
  const auto renderer = renderer_on(Backend::cpu, stage.scene);
  Image<Rgba8> frame(stage.still.size());
  const auto refusal = [&](float forward_m, float inverse_focus) {
    const Result<> result = renderer->draw(stage.still.view({0, 0, -forward_m}, inverse_focus), frame);
    return !result && result.error().code == Errc::bad_option ? result.error().message : "";
  };
  EXPECT_THAT(refusal(2, 0.5f), testing::HasSubstr("focus plane"));
  EXPECT_THAT(refusal(3, 0.5f), testing::HasSubstr("focus plane"));
  EXPECT_THAT(refusal(11, 0), testing::HasSubstr("whole scene"));
}

TEST_P(Picture, WhatTheEyeHasPassedIsNotDrawn) {
  const Still still =
      card_before_wall({.width = 64, .height = 48}, {.x = 26, .y = 18, .width = 12, .height = 12});
  const LayeredImage scene = prepared(still, budget_for_slide(16));
  const Image<Rgba8> frame = frame_of(*renderer_on(GetParam(), scene), still.view({0, 0, -3}), still.size());
  EXPECT_EQ(count_differing(frame, pixel_of(wall_colour), 3), 0);
}

TEST(Renderer, DrawsTheSameInSeveralGpuBandsAsInOne) {
  const ClutterScene stage;
  const Size size = stage.still.size();
  for (const Method method : all_methods) {
    const auto whole = renderer_on(Backend::gpu, stage.scene, {.method = method});
    ImageRenderer banded(the_gpu(), {.method = method}, /*band_px=*/1);
    or_throw(banded.load(stage.scene));
    EXPECT_EQ(count_differing(frame_of(banded, stage.view, size), frame_of(*whole, stage.view, size)), 0);
  }
}

TEST_P(Picture, EveryMethodGivesEachPixelTheDepthOfWhatItShows) {
  const Still still = card_before_wall({.width = 120, .height = 60}, {40, 20, 30, 20});
  for (const Method method : all_methods) {
    const LayeredImage scene = prepared(still, {.shift_px_m = 40,
                                                .margins = {8, 8, 8, 8},
                                                .layer_limit = method == Method::layers ? max_layers : 1});
    DeepFrame frame(still.size());
    or_throw(renderer_on(GetParam(), scene, {.method = method})
                 ->draw(still.view(eye_for_slide({10, 0}), wall_depth), frame.target()));
    const Image<float> shown = generated(still.size(), [&](int x, int y) {
      return glm::mix(wall_depth, card_depth, card_share(frame.colour(x, y)));
    });
    // Only the pixels of the outline may differ.
    EXPECT_LE(share_of_depth_differing(frame.inverse_depth, shown, 0.02f), 100.0 / 7200)
        << static_cast<int>(method);
    EXPECT_NEAR(frame.inverse_depth(60, 30), card_depth, 1e-3);
  }
}

TEST(Renderer, LeavesASceneTooLargeForTheGpuToTheCpuUnlessToldNotTo) {
  const Size size{.width = static_cast<int>(the_gpu().device->limits().maxTextureDimension2D) + 1,
                  .height = 1};
  if (size.width > max_layer_side_px) GTEST_SKIP() << "This GPU takes every scene that can be prepared.";
  const Still still = card_before_wall(size, {.x = 100, .width = 100, .height = 1});
  const LayeredImage scene = prepared(still, {.layer_limit = 1, .fill = Fill::smooth});

  const Result<> refused = ImageRenderer(the_gpu()).load(scene);
  ASSERT_FALSE(refused);
  EXPECT_EQ(refused.error().code, Errc::too_large);
  EXPECT_THAT(refused.error().message, testing::HasSubstr("--backend cpu"));

  ImageRenderer renderer({.backend = Backend::automatic, .device = the_gpu().device});
  or_throw(renderer.load(scene));
  const RenderTarget target = the_gpu().make_target(size);
  Image<Rgba8> frame(size, {});
  or_throw(renderer.draw(still.view({}), target));
  or_throw(copy(target, frame));
  EXPECT_EQ(count_differing(frame, still.colour, 2), 0);
}

TEST(Renderer, FindsTheGpuHoweverOftenItIsOpenedAndClosed) {
  const std::string name = or_throw(gpu::Device::open(/*accept_software=*/true))->adapter().name;
  for (int i = 0; i < 40; ++i)
    ASSERT_EQ(or_throw(gpu::Device::open(/*accept_software=*/true))->adapter().name, name) << i;
}

TEST(Renderer, ChoosesAGpuByItselfOnlyIfItIsARealOne) {
  EXPECT_EQ(or_throw(RenderContext::open(Backend::automatic)).device == nullptr,
            the_gpu().device->adapter().software);
}

}  // namespace
}  // namespace oriel::test
