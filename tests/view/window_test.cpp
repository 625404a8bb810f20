#include "view/window.hpp"

#include <gtest/gtest.h>

#include <glm/geometric.hpp>

#include "support/pictures.hpp"
#include "view/window_photo.hpp"

namespace oriel::test {
namespace {

/// Where the line from the eye to a point crosses the glass, in pixels from the frame's corner.
vec2 crossing_px(const WindowView& view, vec3 point_m, Size frame) {
  const vec3 crossing_m = glm::mix(view.eye_m, point_m, view.eye_m.z / (view.eye_m.z - point_m.z));
  return (0.5f + vec2(crossing_m) / view.screen_m * vec2(1, -1)) * extent_of(frame);
}

/// Most of these eyes are outside the screen's rectangle.
WindowView random_window(Dice& dice) {
  return {.screen_m = {dice(0.1f, 0.7f), dice(0.1f, 0.7f)},
          .eye_m = {dice(-0.6f, 0.6f), dice(-0.4f, 0.4f), dice(0.3f, 1.2f)}};
}

constexpr Size glass_frame{.width = 800, .height = 500};

/// From 1 m to 10 m away, with the glass at 2 m.
PhotoInWindow usual_placement() {
  constexpr Size size{.width = 600, .height = 400};
  return {.photo = {.size = size, .lens = centred_lens(size, 520)},
          .relief = {.nearest = 0.9f},
          .usual_span = 0.9f,
          .focus = 0.4f};
}

/// How far near slides against far, at a point of the frame, in frame widths.
float parallax_at(const PhotoInWindow& placed, const WindowView& window, vec2 photo_px) {
  const Rays rays = rays_of(view_through(placed, window, glass_frame).value(), placed.photo.lens);
  return glm::distance(project(rays, photo_px, 0).value(),
                       project(rays, photo_px, placed.usual_span).value()) /
         glass_frame.width;
}

TEST(Window, APointIsDrawnWhereItsLineToTheEyeCrossesTheGlass) {
  Dice dice(1);
  for (int i = 0; i < 500; ++i) {
    const WindowView view = random_window(dice);
    const vec3 point_m(dice(-0.4f, 0.4f), dice(-0.4f, 0.4f), dice(-3, 0.15f));
    const std::optional<vec3> seen = frame_point(window_camera(view), point_m, glass_frame);
    ASSERT_TRUE(seen) << i;
    ASSERT_LE(glm::distance(vec2(*seen), crossing_px(view, point_m, glass_frame)), 0.02f) << i;
  }
}

TEST(Window, ThingsCanComeAlmostToTheEyeAndDepthFallsWithDistance) {
  const Camera seeing = window_camera({.screen_m = {0.5f, 0.3f}, .eye_m = {0.1f, 0, 0.5f}});
  float nearer = 1;
  for (const float z_m : {0.48f, 0.1f, 0.0f, -1.0f, -1e4f}) {
    const float depth = frame_point(seeing, {0.1f, 0, z_m}, glass_frame).value().z;
    EXPECT_GT(depth, 0);
    EXPECT_LT(depth, std::exchange(nearer, depth));
  }
  EXPECT_FALSE(frame_point(seeing, {0.1f, 0, 0.6f}, glass_frame));
}

TEST(Window, AnOrdinaryCameraCentresItsTargetAndSpansItsFieldOfView) {
  const Camera seeing = camera_looking_at({2, 0, 0}, vec3(0), 90);
  EXPECT_LE(glm::distance(vec2(*frame_point(seeing, vec3(0), glass_frame)), vec2(400, 250)), 0.01f);
  EXPECT_LE(glm::distance(vec2(*frame_point(seeing, {0, 1, -2}, glass_frame)), vec2(800, 50)), 0.01f);
}

TEST(WindowPhoto, APixelStandsOnItsRayFromTheRestEyeAtTheStatedDistance) {
  PhotoInWindow placed = usual_placement();
  constexpr float strength = 0.7f;
  constexpr float focus_m = 2;
  placed.gain_m = strength * focus_m;
  for (const float z_m : {1.0f, 2.0f, 10.0f}) {
    const float along_m = 0.55f / (1 - strength * (1 - focus_m / z_m));
    // The photo's top right corner, on glass of its own shape.
    const vec3 point_m = place_in_room(placed, {0.6f, 0.4f}, {599.5f, -0.5f}, 1 / z_m - 0.1f);
    EXPECT_LE(glm::distance(point_m, vec3(vec2(0.3f, 0.2f) * along_m / 0.55f, 0.55f - along_m)), 1e-5f)
        << z_m;
  }
}

TEST(WindowPhoto, TheMarchSeesEachPixelWhereAWindowWouldShowItsPlaceInTheRoom) {
  Dice dice(2);
  for (int i = 0; i < 500; ++i) {
    PhotoInWindow placed = usual_placement();
    placed.focus = dice(0, 0.9f);
    placed.gain_m = dice(0, 0.8f);
    placed.zoom = dice(1, 1.3f);
    const WindowView window = random_window(dice);
    const vec2 pixel(dice(0, 599), dice(0, 399));
    const float relief = dice(0, 0.9f);
    const Rays rays = rays_of(view_through(placed, window, glass_frame).value(), placed.photo.lens);
    const vec2 expected =
        crossing_px(window, place_in_room(placed, window.screen_m, pixel, relief), glass_frame);
    ASSERT_LE(glm::distance(project(rays, pixel, relief).value() + 0.5f, expected), 0.05f) << i;
  }
}

TEST(WindowPhoto, ByDefault15CentimetresSlideSixPercentOfTheWidthOnAnyGlass) {
  for (const vec2 screen_m : {vec2(0.16f, 0.1f), vec2(0.56f, 0.35f), vec2(2.4f, 1.5f)})
    EXPECT_NEAR(parallax_at(usual_placement(), {screen_m, {0.15f, 0, 0.55f}}, {300, 200}), 0.06f, 1e-4f);
}

TEST(WindowPhoto, ALiveEyeIsExactWithinTheBudgetAndThenEasesToAStop) {
  const PhotoInWindow placed = usual_placement();
  const auto eased_x = [&](float x_m) { return eased_eye(placed, {{0.56f, 0.35f}, {x_m, 0, 0.55f}}).x; };
  float last_speed = 1;
  for (int cm = 0; cm < 60; ++cm) {
    const float x_m = 0.01f * static_cast<float>(cm);
    const float speed = (eased_x(x_m + 0.01f) - eased_x(x_m)) / 0.01f;
    if (cm < 15) {
      ASSERT_NEAR(speed, 1, 1e-3f) << cm;
    }
    ASSERT_GE(speed, -1e-4f) << cm;
    ASSERT_NEAR(speed, last_speed - 0.1f, 0.101f) << cm;
    last_speed = speed;
  }
  EXPECT_NEAR(eased_x(100), 0.1875f, 1e-4f);
}

TEST(WindowPhoto, AStereoPairKeepsMostOfItsDepthAtTheStop) {
  const auto eye_x = [](float head_m, float aside_m) {
    return eased_eye_of(usual_placement(), {{0.56f, 0.35f}, {head_m + aside_m, 0, 0.55f}}, {head_m, 0, 0.55f})
        .x;
  };
  EXPECT_NEAR(eye_x(0.1f, -0.032f), 0.068f, 1e-5f);
  EXPECT_NEAR(eye_x(0.1f, 0.032f), 0.132f, 1e-5f);
  EXPECT_GT(eye_x(0.6f, 0.032f) - eye_x(0.6f, -0.032f), 0.055f);
  EXPECT_LE(eye_x(0.6f, 0.032f), 0.1875f);
}

TEST(WindowPhoto, NoEasedEyeAsksForMoreThanWasPrepared) {
  const Coverage coverage = coverage_for_budget(usual_placement(), {600, 400}).value();
  ASSERT_EQ(coverage.scaled, usual_placement().photo.size);
  const Margins& margins = coverage.margins;
  Dice dice(3);
  for (int i = 0; i < 500; ++i) {
    PhotoInWindow placed = usual_placement();
    placed.focus = dice(0, 0.9f);
    placed.emphasis = dice(0, 4);
    WindowView window{.screen_m = {dice(0.05f, 2), dice(0.05f, 2)},
                      .eye_m = {dice(-2, 2), dice(-2, 2), dice(0.01f, 3)}};
    window.screen_m.y = std::min(window.screen_m.y, 2 * window.screen_m.x);
    window.eye_m = eased_eye(placed, window);
    const View view = view_through(placed, window, glass_frame).value();
    const Demand demand = demand_of({&view, 1}, glass_frame, placed.photo.lens, placed.relief);
    ASSERT_LE(demand.shift_px_m, 1.02f * coverage.shift_px_m) << i;
    ASSERT_GE(demand.least_px.x, -margins.left - 1) << i;
    ASSERT_GE(demand.least_px.y, -margins.top - 1) << i;
    ASSERT_LE(demand.most_px.x, 600 + margins.right) << i;
    ASSERT_LE(demand.most_px.y, 400 + margins.bottom) << i;
  }
}

TEST(WindowPhoto, AStrengthThatPutsThePhotoPastInfinityIsRefusedOnlyWhereItShows) {
  PhotoInWindow placed = usual_placement();
  placed.gain_m = 20;
  EXPECT_TRUE(view_through(placed, {{0.5f, 0.3f}, {0.1f, 0, 0.55f}}, glass_frame));
  EXPECT_EQ(view_through(placed, {{0.5f, 0.3f}, {0.1f, 0, 2}}, glass_frame).error().code, Errc::bad_option);
}

TEST(WindowPhoto, AClickFindsTheSurfaceThatIsSeenThere) {
  const PhotoInWindow placed = usual_placement();
  const Image<float> relief = generated({60, 40}, [](int x, int) { return x >= 20 && x < 40 ? 0.9f : 0.1f; });
  // The card, which spans 200 to 400 in the photo, is seen 45 px to the left of there.
  const auto seen_at = [&](float x) {
    return relief_on({.origin = {x, 200}, .slope = {50, 0}}, placed, relief);
  };
  EXPECT_EQ(seen_at(140), 0.1f);
  EXPECT_EQ(seen_at(170), 0.9f);
  EXPECT_EQ(seen_at(340), 0.9f);
  EXPECT_EQ(seen_at(375), 0.1f);
}

}  // namespace
}  // namespace oriel::test
