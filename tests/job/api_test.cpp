#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "oriel/scene.hpp"
#include "oriel/window_scene.hpp"
#include "source/photo/resample.hpp"

namespace oriel {
namespace {

using testing::HasSubstr;

constexpr Size photo_size{.width = 160, .height = 96};
constexpr Rect card{.x = 60, .y = 30, .width = 40, .height = 36};
constexpr Rgba8 red{.r = 250, .g = 0, .b = 0, .a = 255};
constexpr Rgba8 blue{.r = 0, .g = 0, .b = 200, .a = 255};

template <class T>
Image<T> with_card(T near, T far) {
  Image<T> image(photo_size, far);
  for (int y = card.y; y < card.y + card.height; ++y) std::fill_n(&image(card.x, y), card.width, near);
  return image;
}

/// A red card at 2 m before a wall at 8 m, through a lens whose focal length is 80 px.
Photo card_photo() {
  return make_photo(with_card(red, blue), with_card(2.0f, 8.0f),
                    {.depth_kind = DepthKind::distance, .fov_deg = 90})
      .value();
}

double red_centre_x(ImageView<const Rgba8> frame) {
  double sum = 0;
  double weight = 0;
  for (int y = 0; y < frame.height(); ++y)
    for (int x = 0; x < frame.width(); ++x) sum += frame(x, y).r * (x + 0.5), weight += frame(x, y).r;
  return sum / weight;
}

Image<Rgba8> frame_at(Scene& scene, double time_s) {
  Image<Rgba8> frame(scene.size());
  EXPECT_TRUE(scene.render(time_s, frame));
  return frame;
}

template <class T>
std::string refusal(const Result<T>& result) {
  return result ? "accepted" : result.error().message;
}

TEST(Api, AnEyeMovesTheCardByItsParallax) {
  for (const float scale : {1.0f, 0.5f}) {
    const Size size{.width = static_cast<int>(160 * scale), .height = static_cast<int>(96 * scale)};
    Scene scene =
        prepare(
            card_photo(),
            {.size = size, .eye_m = Vec3{.x = 0.2f}, .focus_m = INFINITY, .zoom = 1, .backend = Backend::cpu})
            .value();
    EXPECT_NEAR(red_centre_x(frame_at(scene, 0)), scale * (80 - 80 * 0.2 / 2), 0.2);
  }
}

TEST(Api, DrawsIntoPartOfTheCallersBufferAndNowhereElse) {
  for (const Backend backend : {Backend::cpu, Backend::gpu}) {
    Scene scene = prepare(card_photo(), {.size = Size{75, 45}, .backend = backend}).value();
    constexpr Rgba8 untouched{.r = 1, .g = 2, .b = 3, .a = 4};
    constexpr Rect part{.x = 3, .y = 2, .width = 75, .height = 45};
    Image<Rgba8> buffer({.width = 101, .height = 50}, untouched);
    ASSERT_TRUE(scene.render(1, buffer.view().crop(part)));
    EXPECT_TRUE(
        std::ranges::equal(Image<Rgba8>(buffer.view().crop(part)).pixels(), frame_at(scene, 1).pixels()));
    EXPECT_EQ(std::ranges::count(buffer.pixels(), untouched), buffer.size().area() - part.size().area());
  }
}

TEST(Api, AfterAYearALoopStillRepeatsAndAOneWayMoveStands) {
  constexpr double year_s = 32'000'000;
  Scene loop = prepare(card_photo(), {.intensity = 3, .focus_m = INFINITY, .backend = Backend::cpu}).value();
  EXPECT_GT(std::abs(red_centre_x(frame_at(loop, 0.3)) - red_centre_x(frame_at(loop, 0))), 1);
  EXPECT_NEAR(red_centre_x(frame_at(loop, year_s + 0.3)), red_centre_x(frame_at(loop, 0.3)), 0.01);
  Scene push = prepare(card_photo(), {.motion = Motion::push_in, .backend = Backend::cpu}).value();
  EXPECT_TRUE(std::ranges::equal(frame_at(push, year_s + 1).pixels(), frame_at(push, 5).pixels()));
}

TEST(Api, InAWindowWhatIsBeforeTheGlassMovesAgainstTheEye) {
  WindowScene scene =
      prepare_window(card_photo(),
                     {.size = photo_size, .strength = 0.1f, .focus_m = 8, .zoom = 1, .backend = Backend::cpu})
          .value();
  Image<Rgba8> frame(photo_size);
  ASSERT_TRUE(scene.render({.x = 0.03f, .z = 0.55f}, frame));
  // The card is 1 / 1.3 of the way from the eye to the glass, so it slides by 0.3 of the eye's move.
  EXPECT_NEAR(red_centre_x(frame), 80 - 0.3 * 0.03 * 160 / 0.53, 0.2);
  EXPECT_THAT(refusal(scene.render({.z = 0}, frame)), HasSubstr("z > 0"));
}

TEST(Api, RefusesWhatItCannotUseAndNamesIt) {
  const Photo photo = card_photo();
  EXPECT_THAT(refusal(prepare(photo, {.intensity = NAN})), HasSubstr("intensity"));
  EXPECT_THAT(refusal(prepare(photo, {.duration_s = 0})), HasSubstr("--duration"));
  EXPECT_THAT(refusal(prepare(photo, {.eye_m = Vec3{.y = INFINITY}})), HasSubstr("--eye"));
  EXPECT_THAT(refusal(prepare(photo, {.size = Size{0, 10}})), HasSubstr("--size"));
  EXPECT_THAT(refusal(prepare(photo, {.size = Size{40'000, 10}})), HasSubstr("limit"));
  EXPECT_THAT(refusal(prepare(photo, {.effects = {.fog = 2}})), HasSubstr("fog"));
  EXPECT_THAT(refusal(prepare(photo, {.keys = {{"wobble", {{0, 1}}}}})), HasSubstr("wobble"));
  EXPECT_THAT(refusal(prepare(photo, {.keys = {{"x", {{1, 0}, {0, 1}}}}})), HasSubstr("out of order"));
  EXPECT_THAT(refusal(prepare(photo, {.panorama = {.sweep_deg = 90}})), HasSubstr("--sweep"));
  EXPECT_THAT(refusal(prepare(photo, {.fill = Fill::learned, .backend = Backend::cpu})),
              HasSubstr("from a file"));
  EXPECT_THAT(refusal(prepare_window(photo, {.screen_width_m = 0})), HasSubstr("screen_width_m"));
  EXPECT_THAT(refusal(make_photo({}, with_card(1.0f, 0.0f))), HasSubstr("picture"));
  EXPECT_THAT(refusal(make_photo(with_card(red, blue), with_card(NAN, NAN))), HasSubstr("no valid value"));

  Scene scene = prepare(photo, {.backend = Backend::cpu}).value();
  Image<Rgba8> frame(photo_size);
  EXPECT_THAT(refusal(scene.render(NAN, frame)), HasSubstr("time_s"));
  EXPECT_THAT(refusal(scene.render(0, {frame.row(0), photo_size, 10})), HasSubstr("stride"));
  EXPECT_THAT(refusal(scene.render(0, frame.view().crop(card))), HasSubstr("160x96"));
}

TEST(Api, DepthComesBackInTrueUnitsByEveryMethodAndInAWindow) {
  Image<Rgba8> frame(photo_size);
  Image<float> depth(photo_size);
  const auto expect_card_and_wall = [&] {
    EXPECT_NEAR(depth(80, 48), 1 / 2.0, 0.005);
    EXPECT_NEAR(depth(10, 10), 1 / 8.0, 0.005);
  };
  for (const Method method : {Method::layers, Method::splat, Method::shift, Method::search}) {
    Scene scene = prepare(card_photo(), {.eye_m = Vec3(), .method = method, .backend = Backend::cpu}).value();
    ASSERT_TRUE(scene.render(0, frame, depth));
    expect_card_and_wall();
  }
  WindowScene window = prepare_window(card_photo(), {.size = photo_size, .backend = Backend::cpu}).value();
  ASSERT_TRUE(window.render({.z = 0.55f}, frame, 0, depth));
  expect_card_and_wall();
}

TEST(Api, KeysAndAStereoPairPlaceEachEye) {
  Scene scene =
      prepare(card_photo(), {.focus_m = INFINITY,
                             .zoom = 1,
                             .backend = Backend::cpu,
                             .keys = {{"x", {{0, 0}, {2, 0.2f}}}},
                             .layout = {.arrangement = Arrangement::side_by_side, .baseline_m = 0.1f}})
          .value();
  EXPECT_EQ(scene.duration_s(), 2);
  const Image<Rgba8> pair = frame_at(scene, 2);
  EXPECT_NEAR(red_centre_x(pair.view().crop({0, 0, 160, 96})), 80 - 80 * 0.15 / 2, 0.2);
  EXPECT_NEAR(red_centre_x(pair.view().crop({160, 0, 160, 96})), 80 - 80 * 0.25 / 2, 0.2);
}

TEST(Api, PreparingCanBeCancelled) {
  const Result<Scene> scene =
      prepare(card_photo(), {.backend = Backend::cpu}, {.cancelled = [] { return true; }});
  ASSERT_FALSE(scene);
  EXPECT_EQ(scene.error().code, Errc::cancelled);
}

TEST(Resample, KeepsPixelsAtTheSameSizeAndAveragesWhatIsTooFine) {
  const Image<Rgba8> picture = with_card(red, blue);
  constexpr Rect crop{.x = 50, .y = 20, .width = 30, .height = 30};
  EXPECT_TRUE(std::ranges::equal(resampled_colour(picture, photo_size, crop).pixels(),
                                 Image<Rgba8>(picture.view().crop(crop)).pixels()));
  Image<Rgba8> stripes(photo_size);
  for (int i = 0; i < photo_size.area(); ++i) stripes[i] = i % 2 == 0 ? red : blue;
  const Image<Rgba8> small = resampled_colour(stripes, {53, 32}, {.x = 5, .width = 40, .height = 32});
  for (const Rgba8 pixel : small.pixels()) ASSERT_NEAR(pixel.r, 125, 2);
}

}  // namespace
}  // namespace oriel
