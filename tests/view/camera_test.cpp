#include "view/camera.hpp"

#include <gtest/gtest.h>

#include <glm/geometric.hpp>

#include "support/pictures.hpp"

namespace oriel::test {
namespace {

const Lens photo_lens = centred_lens({.width = 640, .height = 480}, 500);

View random_view(Dice& dice) {
  return {.eye_m = {dice(-0.3f, 0.3f), dice(-0.3f, 0.3f), dice(-0.5f, 0.5f)},
          .look = {dice(-15, 15), dice(-15, 15), dice(-180, 180)},
          .inverse_focus = dice(0, 1),
          .lens = centred_lens({.width = 400, .height = 300}, dice(300, 900))};
}

TEST(Camera, TheFieldOfViewSpansThePicturesWidth) {
  EXPECT_NEAR(focal_length_px(640, 90), 320, 1e-3);
  EXPECT_EQ(photo_lens.centre_px, vec2(319.5f, 239.5f));
}

TEST(Camera, APointOnAPixelsRayProjectsBackToThatPixel) {
  Dice dice(1);
  for (int i = 0; i < 500; ++i) {
    const Rays rays = rays_of(random_view(dice), photo_lens);
    const vec2 pixel{dice(0, 399), dice(0, 299)};
    const float depth = dice(0, 1);
    const std::optional<vec2> seen = project(rays, rays.through(pixel).at(depth), depth);
    ASSERT_TRUE(seen) << i;
    ASSERT_LE(glm::distance(*seen, pixel), 0.01f) << i;
  }
}

TEST(Camera, FocusedOnInfinityItIsAPlainPinhole) {
  const vec3 point_m(0.4f, 0.3f, -2.5f);
  const vec3 eye_m(0.2f, -0.1f, -0.5f);
  const auto pinhole = [](vec3 p) { return photo_lens.centre_px + 500.0f * vec2(p.x, -p.y) / -p.z; };
  const Rays rays = rays_of({.eye_m = eye_m, .lens = photo_lens}, photo_lens);
  EXPECT_LE(glm::distance(project(rays, pinhole(point_m), 1 / 2.5f).value(), pinhole(point_m - eye_m)),
            0.01f);
}

TEST(Camera, TheFocusPlaneStaysStillWhereverTheEyeGoes) {
  Dice dice(2);
  for (int i = 0; i < 100; ++i) {
    View view = random_view(dice);
    view.look = {};
    view.lens = photo_lens;
    const vec2 pixel{dice(0, 639), dice(0, 479)};
    ASSERT_LE(glm::distance(rays_of(view, photo_lens).through(pixel).at(view.inverse_focus), pixel), 0.01f)
        << i;
  }
}

TEST(Camera, AnotherMeasureOfDepthGivesTheSameLines) {
  Dice dice(3);
  for (int i = 0; i < 100; ++i) {
    const Rays rays = rays_of(random_view(dice), photo_lens);
    const vec2 pixel{dice(0, 399), dice(0, 299)};
    const float t = dice(0, 1000);
    ASSERT_LE(glm::distance(remeasured(rays, 0.2f, 7e-4f).through(pixel).at(t),
                            rays.through(pixel).at(0.2f + 7e-4f * t)),
              0.01f)
        << i;
  }
}

TEST(Camera, ResizingKeepsTheCornersAndCroppingMovesThem) {
  const Lens small = cropped(resized(photo_lens, {640, 480}, {160, 96}), {10, 20});
  const Rays rays = rays_of({.lens = photo_lens}, small);
  EXPECT_LE(glm::distance(rays.through({-0.5f, -0.5f}).origin, vec2(-10.5f, -20.5f)), 0.001f);
  EXPECT_LE(glm::distance(rays.through({639.5f, 479.5f}).origin, vec2(149.5f, 75.5f)), 0.001f);
}

TEST(Camera, WhatIsBehindTheEyeHasNoPlaceInTheFrame) {
  const Rays forward = rays_of({.eye_m = {0, 0, -2}, .lens = photo_lens}, photo_lens);
  EXPECT_TRUE(project(forward, {300, 200}, 1 / 3.0f));
  EXPECT_FALSE(project(forward, {300, 200}, 1 / 1.5f));
  EXPECT_FALSE(
      project(rays_of({.look = {.yaw_deg = 180}, .lens = photo_lens}, photo_lens), {300, 200}, 0.5f));
}

}  // namespace
}  // namespace oriel::test
