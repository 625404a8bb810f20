#include "render/splat/splat.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <iostream>

#include "core/formatted.hpp"
#include "render/each_backend.hpp"
#include "render/splat/flat_scene.hpp"
#include "support/rooms.hpp"
#include "support/scenes.hpp"

namespace oriel::test {
namespace {

constexpr Size room_size{.width = 512, .height = 256};
constexpr RenderOptions by_splat{.method = Method::splat};
constexpr RenderOptions with_holes{.method = Method::splat, .show_holes = true};
constexpr Camera whole_sphere{.projection = Projection::equirect};

const RoomPicture& the_room() {
  static const RoomPicture room = traced_room(whole_sphere, room_size);
  return room;
}

struct SphereCase {
  Camera view;
  Size size;
};

/// The seam, both poles, a sheared eye of a pair, and whole spheres with and without stereo.
const std::array<SphereCase, 6> sphere_cases{{
    {{.eye_m = {0.171f, 0.043f, 0.092f}, .look = {178, -11, 0}, .fov_deg = 70}, {131, 97}},
    {{.eye_m = {-0.113f, 0.071f, 0.157f}, .look = {31, 88, 0}}, {101, 75}},
    {{.eye_m = {0.093f, -0.121f, -0.139f}, .look = {-40, -84, 13}}, {101, 75}},
    {{.eye_m = {0.021f, 0, -0.213f},
      .look = {47, -20, 0},
      .fov_deg = 40,
      .shear = {0.1f, -0.05f},
      .eye_offset_m = 0.03f},
     {149, 99}},
    {{.eye_m = {-0.147f, 0.083f, -0.101f}, .projection = Projection::equirect}, {531, 133}},
    {{.eye_m = {0.059f, -0.031f, 0.127f},
      .look = {63, 21, -8},
      .projection = Projection::equirect,
      .eye_offset_m = -0.05f},
     {246, 123}},
}};

Image<Rgba8> warped(ImageRenderer& renderer, const Panorama& panorama, const SphereCase& take) {
  Image<Rgba8> frame(take.size, {});
  or_throw(renderer.load(panorama));
  or_throw(renderer.draw(take.view, frame));
  return frame;
}

double share_differing(const Image<Rgba8>& a, const Image<Rgba8>& b, int levels) {
  return count_differing(a, b, levels) / static_cast<double>(a.size().area());
}

TEST_P(Picture, ASphereSeenFromItsCentreIsItself) {
  for (const Method method : {Method::splat, Method::shift, Method::search}) {
    ImageRenderer renderer(context_of(GetParam()), {.method = method, .show_holes = true});
    EXPECT_EQ(count_differing(warped(renderer, the_room().panorama(), {whole_sphere, room_size}),
                              the_room().colour, 1),
              0);
  }
}

TEST_P(Picture, EveryMethodGivesASpheresDistancesTurnedWithTheView) {
  const Image<float> truth = generated(room_size, [](int x, int y) {
    return the_room().inverse_depth((x + room_size.width / 4) % room_size.width, y);
  });
  for (const Method method : {Method::splat, Method::shift, Method::search}) {
    ImageRenderer renderer(context_of(GetParam()), {.method = method});
    DeepFrame frame(room_size);
    or_throw(renderer.load(the_room().panorama()));
    or_throw(
        renderer.draw(Camera{.look = {.yaw_deg = 90}, .projection = Projection::equirect}, frame.target()));
    EXPECT_EQ(share_of_depth_differing(frame.inverse_depth, truth, 0.01f), 0);
  }
}

/// Whether everything within `reach` of a pixel is furniture, or nothing is.
bool clear_of_outlines(const Image<Rgba8>& picture, int x, int y, int reach) {
  for (int j = std::max(0, y - reach); j <= std::min(picture.height() - 1, y + reach); ++j)
    for (int i = std::max(0, x - reach); i <= std::min(picture.width() - 1, x + reach); ++i)
      if (is_furniture(picture(i, j)) != is_furniture(picture(x, y))) return false;
  return true;
}

TEST_P(Picture, ASplattedSphereIsTheTracedViewWithNoSpeckle) {
  constexpr int ringing = 16;  // Of the cubic filter beside an outline. The wrong surface is 130 off.
  ImageRenderer marking(context_of(GetParam()), with_holes);
  ImageRenderer filling(context_of(GetParam()), by_splat);
  for (const SphereCase& take : sphere_cases) {
    const Image<Rgba8> real = traced_room(take.view, take.size).colour;
    const Image<Rgba8> marked = warped(marking, the_room().panorama(), take);
    const Image<Rgba8> filled = warped(filling, the_room().panorama(), take);
    int wrong = 0;
    int near_fills = 0;
    for (int y = 0; y < real.height(); ++y) {
      for (int x = 0; x < real.width(); ++x) {
        const bool seen = marked(x, y) != hole_colour;
        const bool off = seen ? difference(filled(x, y), real(x, y)) > ringing
                              : is_furniture(filled(x, y)) && !is_furniture(real(x, y));
        // Near an outline lie faces that the panorama never saw, and a texel is up to three pixels wide.
        if (off && clear_of_outlines(real, x, y, 8)) ++(seen ? wrong : near_fills);
      }
    }
    SCOPED_TRACE(&take - sphere_cases.data());
    EXPECT_EQ(wrong, 0);
    EXPECT_EQ(near_fills, 0);
    EXPECT_LT(count_differing(marked, filled), real.size().area() / 8);
  }
}

TEST_P(Picture, AnEmptySphereHasNoCracksHoweverItSwells) {
  const Image<float> ball({.width = 1, .height = 1}, 1);
  Image<float> egg({.width = 1, .height = 2}, 1);
  egg(0, 1) = 0.8f;
  ImageRenderer renderer(context_of(GetParam()), with_holes);
  for (const Image<float>* depth : std::array<const Image<float>*, 2>{&ball, &egg}) {
    for (const vec3 eye_m : {vec3(0, 0, 0.8f), vec3(0, 0.85f, 0), vec3(0.3f, -0.5f, 0.2f)}) {
      const Image<Rgba8> frame = warped(renderer, {.colour = the_room().colour, .inverse_depth = *depth},
                                        {{.eye_m = eye_m, .projection = Projection::equirect}, {200, 100}});
      EXPECT_EQ(count_differing(frame, hole_colour), frame.size().area());
    }
  }
}

TEST_P(Picture, PartOfASphereKeepsItsPlaceAndTheRestIsBlack) {
  constexpr Rect area{.x = 320, .y = 64, .width = 128, .height = 96};
  const Panorama part{.colour = the_room().colour.view().crop(area),
                      .inverse_depth = the_room().inverse_depth.view().crop(area),
                      .part = {.west_deg = 45, .north_deg = 45, .width_deg = 90, .height_deg = 67.5f}};
  ImageRenderer renderer(context_of(GetParam()), by_splat);
  const Image<Rgba8> still = warped(renderer, part, {whole_sphere, room_size});
  EXPECT_EQ(count_differing(still.view().crop(area), part.colour, 1), 0);
  EXPECT_EQ(count_differing(still, Rgba8{.a = 255}, 1), area.size().area());

  const SphereCase take{{.eye_m = {0.05f, 0.02f, 0.1f}, .look = {90, 10, 0}, .fov_deg = 50}, {80, 60}};
  EXPECT_LT(share_differing(warped(renderer, part, take), warped(renderer, the_room().panorama(), take), 3),
            0.002);
}

TEST_P(Picture, ASplattedCardUncoversAGapAsWideAsItsSlide) {
  constexpr Rect card{.x = 40, .y = 20, .width = 30, .height = 20};
  const Still still = card_before_wall({.width = 120, .height = 60}, card);
  const LayeredImage scene = prepared(still, {.shift_px_m = 40, .layer_limit = 1});
  const View view = still.view(eye_for_slide({12, 0}), wall_depth);
  constexpr int ringing = 8;  // Of the cubic filter, a sixteenth of a texel off and beside a step of 180.
  const Rect moved{.x = card.x + 12, .y = card.y, .width = card.width, .height = card.height};
  EXPECT_EQ(count_differing(frame_of(*renderer_on(GetParam(), scene, by_splat), view, still.size()),
                            card_before_wall(still.size(), moved).colour, ringing),
            0);
  const Image<Rgba8> marked = frame_of(*renderer_on(GetParam(), scene, with_holes), view, still.size());
  const ImageView<const Rgba8> row = marked.view().crop({.y = 30, .width = marked.width(), .height = 1});
  EXPECT_NEAR(row.width() - count_differing(row, hole_colour), 12, 1);
}

TEST(Splat, IsTheSameForAnyNumberOfThreadsAndFromRunToRun) {
  const tbb::global_control many(tbb::global_control::max_allowed_parallelism, 7);
  ImageRenderer cpu({}, by_splat);
  const auto on_threads = [&](int count) {
    return tbb::task_arena(count).execute(
        [&] { return warped(cpu, the_room().panorama(), sphere_cases[4]); });
  };
  const Image<Rgba8> alone = on_threads(1);
  for (const int count : {2, 7, 7}) EXPECT_EQ(count_differing(on_threads(count), alone), 0);

  ImageRenderer whole(the_gpu(), by_splat);
  ImageRenderer banded(the_gpu(), by_splat, /*band_px=*/1);
  const Image<Rgba8> first = warped(whole, the_room().panorama(), sphere_cases[4]);
  warped(whole, traced_room(whole_sphere, {.width = 64, .height = 32}).panorama(), sphere_cases[0]);
  for (ImageRenderer* gpu : {&whole, &banded})
    EXPECT_EQ(count_differing(warped(*gpu, the_room().panorama(), sphere_cases[4]), first), 0);
}

TEST(Splat, TakesASphereAsWideAsTheGpusLongestTexture) {
  const Size size{
      .width = std::min<int>(16384, static_cast<int>(the_gpu().device->limits().maxTextureDimension2D)),
      .height = 2};
  const Image<Rgba8> colour =
      generated(size, [](int x, int) { return pixel_of(vec3(static_cast<float>(x % 128))); });
  ImageRenderer renderer(the_gpu(), by_splat);
  const Image<Rgba8> frame =
      warped(renderer, {.colour = colour, .inverse_depth = the_room().inverse_depth}, {whole_sphere, size});
  EXPECT_EQ(count_differing(frame, colour, 3), 0);
}

TEST(Splat, EveryBackEndDrawsTheReferenceSphere) {
  LayeredImage scene;
  or_throw(flatten(the_room().panorama(), scene));
  for (const RenderOptions& options :
       {by_splat, with_holes, {.method = Method::shift}, {.method = Method::search}}) {
    ImageRenderer cpu({}, options);
    ImageRenderer gpu(the_gpu(), options);
    double worst = 0;
    for (const SphereCase& take : sphere_cases) {
      Image<Rgba8> expected(take.size);
      splat_reference(scene, splat_view(scene, {}, take.view, take.size), options, {.colour = expected});
      worst = std::max(worst, share_differing(warped(gpu, the_room().panorama(), take), expected, 3));
      for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        worst = std::max(worst, share_differing(warped(cpu, the_room().panorama(), take), expected, 3));
      }
      hwy::SetSupportedTargetsForTest(0);
    }
    std::cout << formatted("Method {}: at worst {:.3f}% agree", static_cast<int>(options.method),
                           100 * (1 - worst))
              << '\n';
    EXPECT_LE(worst, 0.001);
  }
}

}  // namespace
}  // namespace oriel::test
