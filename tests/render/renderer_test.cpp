#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "render/each_backend.hpp"
#include "render/gpu/gpu_renderer.hpp"
#include "support/scenes.hpp"

namespace oriel::test {
namespace {

struct ClutterStage {
  Still still = clutter({.width = 75, .height = 53}, 4);
  LayeredImage scene = prepared(still, budget_for_slide(8));
  View view = still.view({0.07f, -0.04f, -0.1f}, 0.3f);
};

constexpr std::array all_methods{Method::layers, Method::shift, Method::search, Method::splat};

TEST_P(Picture, AFrameInsideALargerOneLeavesTheRestAlone) {
  const ClutterStage stage;
  constexpr Rgba8 untouched{.r = 1, .g = 2, .b = 3, .a = 4};
  constexpr Rect area{.x = 3, .y = 2, .width = 75, .height = 53};
  for (const Method method : all_methods) {
    const auto renderer = renderer_on(GetParam(), stage.scene, {.method = method});
    Image<Rgba8> canvas({.width = 101, .height = 70}, untouched);
    ASSERT_TRUE(renderer->render(stage.view, canvas.view().crop(area)));
    EXPECT_EQ(count_differing(canvas.view().crop(area), frame_of(*renderer, stage.view, area.size())), 0);
    EXPECT_EQ(count_differing(canvas, untouched), area.size().area());
  }
}

TEST_P(Picture, AFrameDoesNotDependOnThoseBeforeIt) {
  const ClutterStage stage;
  const auto renderer = renderer_on(GetParam(), stage.scene);
  const Image<Rgba8> first = frame_of(*renderer, stage.view, stage.still.size());
  for (const Size other : {Size{140, 90}, Size{1, 1}}) {
    frame_of(*renderer, stage.still.view({-0.1f, 0, 0}), other);
    EXPECT_EQ(count_differing(frame_of(*renderer, stage.view, stage.still.size()), first), 0);
  }
}

TEST_P(Picture, AViewFarFromThePhotoIsBlack) {
  const ClutterStage stage;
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
  const ClutterStage stage;
  const auto renderer = renderer_on(Backend::cpu, stage.scene);
  Image<Rgba8> frame(stage.still.size());
  const auto refusal = [&](float forward_m, float inverse_focus) {
    const Result<> result = renderer->render(stage.still.view({0, 0, -forward_m}, inverse_focus), frame);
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
  const ClutterStage stage;
  const Size size = stage.still.size();
  for (const Method method : {Method::layers, Method::shift, Method::search}) {
    const auto whole = renderer_on(Backend::gpu, stage.scene, {.method = method});
    const auto banded =
        or_throw(gpu::make_gpu_renderer(the_gpu().device, stage.scene, {.method = method}, /*band_bytes=*/1));
    EXPECT_EQ(count_differing(frame_of(*banded, stage.view, size), frame_of(*whole, stage.view, size)), 0);
  }
}

TEST(Renderer, StreamsTheBytesThatTheCpuWouldMakeOfItsFrames) {
  const ClutterStage stage;
  const auto renderer = renderer_on(Backend::gpu, stage.scene);
  const auto view_at = [&](int index) { return stage.still.view({0.02f * static_cast<float>(index), 0, 0}); };
  EXPECT_FALSE(renderer->streams_yuv({.width = 75, .height = 52}));
  for (const Size size : {Size{74, 52}, Size{64, 2}, Size{2, 6}}) {
    std::vector<Image<Rgba8>> frames;
    frames.reserve(5);
    for (int index = 0; index < 5; ++index) frames.push_back(frame_of(*renderer, view_at(index), size));
    const Size half{.width = size.width / 2, .height = size.height / 2};
    std::vector<int> order;
    ASSERT_TRUE(renderer->streams_yuv(size));
    or_throw(renderer->stream_yuv(size, 5, view_at, [&](int index, const Yuv420Frame& got) -> Result<> {
      std::array wanted{Image<std::uint8_t>(size), Image<std::uint8_t>(half), Image<std::uint8_t>(half)};
      for (int i = 0; i < half.area(); ++i)
        bt709::convert_block(frames[index], {wanted[0], wanted[1], wanted[2]}, i % half.width * 2,
                             i / half.width * 2);
      for (int plane = 0; const auto& levels : {got.y, got.cb, got.cr})
        EXPECT_TRUE(std::ranges::equal(Image<std::uint8_t>(levels).pixels(), wanted.at(plane++).pixels()));
      order.push_back(index);
      return {};
    }));
    EXPECT_THAT(order, testing::ElementsAre(0, 1, 2, 3, 4));
  }
}

TEST(Renderer, AStreamEndsAtItsUsersErrorAndLeavesTheGpuUsable) {
  const ClutterStage stage;
  constexpr Size size{.width = 74, .height = 52};
  const auto renderer = renderer_on(Backend::gpu, stage.scene);
  const Image<Rgba8> before = frame_of(*renderer, stage.view, size);
  const Result<> streamed = renderer->stream_yuv(
      size, 100, [&](int) { return stage.view; },
      [](int index, const Yuv420Frame&) -> Result<> { return fail(Errc::cancelled, "at {}", index); });
  ASSERT_FALSE(streamed);
  EXPECT_EQ(streamed.error().message, "at 0");
  EXPECT_EQ(count_differing(frame_of(*renderer, stage.view, size), before), 0);
}

TEST(Renderer, LeavesASceneTooLargeForTheGpuToTheCpuUnlessToldNotTo) {
  const Size size{.width = static_cast<int>(the_gpu().device->limits().maxTextureDimension2D) + 1,
                  .height = 1};
  if (size.width > max_layer_side_px) GTEST_SKIP() << "This GPU takes every scene that can be prepared.";
  const Still still = card_before_wall(size, {.x = 100, .width = 100, .height = 1});
  const LayeredImage scene = prepared(still, {.layer_limit = 1, .fill = Fill::smooth});

  const auto refused = make_renderer(the_gpu(), scene);
  ASSERT_FALSE(refused);
  EXPECT_EQ(refused.error().code, Errc::too_large);
  EXPECT_THAT(refused.error().message, testing::HasSubstr("--backend cpu"));

  const auto renderer =
      or_throw(make_renderer({.backend = Backend::automatic, .device = the_gpu().device}, scene));
  EXPECT_EQ(count_differing(frame_of(*renderer, still.view({}), size), still.colour, 2), 0);
}

TEST(Renderer, FindsTheGpuHoweverOftenItIsOpenedAndClosed) {
  const std::string name = or_throw(gpu::Device::open(/*accept_software=*/true))->adapter().name;
  for (int i = 0; i < 40; ++i)
    ASSERT_EQ(or_throw(gpu::Device::open(/*accept_software=*/true))->adapter().name, name) << i;
}

TEST(Renderer, ChoosesAGpuByItselfOnlyIfItIsARealOne) {
  EXPECT_EQ(or_throw(open_processor(Backend::automatic)).device == nullptr,
            the_gpu().device->adapter().software);
}

}  // namespace
}  // namespace oriel::test
