#include "view/sphere_shot.hpp"

#include <gtest/gtest.h>

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "view/sphere_window.hpp"

namespace oriel {
namespace {

constexpr Size sphere_frame{.width = 320, .height = 180};

SphereShot shot_in_a_room(std::optional<MotionOptions> motion = {}, float turn_deg = 0) {
  return {.rest = {.look = {.yaw_deg = 70}},
          .frame = sphere_frame,
          .motion = motion,
          .turn_deg = turn_deg,
          .depth = {.farthest = 0.25f, .nearest = 1},
          .inverse_focus = 0.5f};
}

vec2 pixel_in(const Camera& view, vec2 angles_deg, float inverse_depth) {
  return project(view, sphere_frame, direction_of(glm::radians(angles_deg)), inverse_depth)
      .value_or(vec3(-1));
}

TEST(SphereShot, ATurnSwingsGoesOneWayOrGoesRound) {
  const auto yaws = [](const SphereShot& shot) {
    const auto at = [&](double phase) { return std::round(shot.view(phase).look.yaw_deg); };
    return std::array{at(0), at(0.25), at(0.5), at(0.75), at(1)};
  };
  using Yaws = std::array<float, 5>;
  EXPECT_EQ(yaws(shot_in_a_room({}, 40)), (Yaws{70, 90, 70, 50, 70}));
  EXPECT_EQ(yaws(shot_in_a_room({}, -360)), (Yaws{70, -20, -110, -200, -290}));
  SphereShot pan = shot_in_a_room({}, 100);
  pan.turn_style.loop = false;
  EXPECT_EQ(yaws(pan), (Yaws{70, 85, 120, 155, 170}));
}

TEST(SphereShot, EveryPresetLeansButStaysOutOfThings) {
  for (const auto& [name, motion] : motion_names()) {
    const auto reach_m = [&](float intensity) {
      const SphereShot shot = shot_in_a_room(MotionOptions{.motion = motion, .intensity = intensity});
      float most_m = 0;
      for (int step = 0; step <= 40; ++step)
        most_m = std::max(most_m, glm::length(shot.view(step / 40.0).eye_m));
      return most_m;
    };
    EXPECT_EQ(reach_m(0), 0) << name;
    EXPECT_GT(reach_m(1), 0.03f) << name;
    EXPECT_LT(reach_m(10), 0.91f) << name;
  }
}

TEST(SphereShot, SwayGoesAcrossTheViewWhereverThatLooks) {
  const Camera view = shot_in_a_room(MotionOptions{}).view(0.25);
  EXPECT_LT(glm::distance(view.eye_m, 0.1f * world_from_view(view.look)[0]), 1e-3f);
}

TEST(SphereShot, AnOrbitAndADollyZoomHoldTheSubject) {
  for (const Motion motion : {Motion::orbit, Motion::dolly_zoom}) {
    const SphereShot shot = shot_in_a_room(MotionOptions{.motion = motion});
    for (const double phase : {0.1, 0.3, 0.5, 0.8})
      EXPECT_LT(glm::distance(pixel_in(shot.view(phase), {70, 5}, 0.5f), pixel_in(shot.rest, {70, 5}, 0.5f)),
                0.1f);
  }
}

TEST(SphereShot, APairAgreesAtTheFocusAndPutsWhatIsFartherBehindTheScreen) {
  SphereShot shot = shot_in_a_room();
  shot.rig = {.metres = 0.1f};
  const auto right_less_left = [&](float inverse_depth) {
    return pixel_in(shot.view(0, 0.5f), {70, 0}, inverse_depth) -
           pixel_in(shot.view(0, -0.5f), {70, 0}, inverse_depth);
  };
  EXPECT_LT(glm::length(right_less_left(0.5f)), 1e-2f);
  EXPECT_LT(glm::distance(right_less_left(0), vec2(160 * 0.1f * 0.5f, 0)), 1e-2f);
}

TEST(SphereShot, KeysPanAndZoomAsTheyDoInAPhoto) {
  SphereShot shot = shot_in_a_room();
  shot.keys.curves = {{"pan_x", {{0, 0.1f}}}, {"pan_y", {{0, 0.1f}}}, {"zoom", {{0, 2}}}};
  EXPECT_LT(glm::distance(pixel_in(shot.view(0), {70, 0}, 0), vec2(159.5f - 64, 89.5f + 36)), 1e-2f);
}

TEST(SphereShot, AKeyGivesBackTheViewThatItWasMadeFrom) {
  const Camera seen{
      .eye_m = {0.1f, -0.05f, 0.2f}, .look = {400, -20, 3}, .fov_deg = 70, .shear = {0.3f, -0.1f}};
  SphereShot shot = shot_in_a_room();
  for (const auto& [name, value] : key_for(seen, sphere_frame, shot.rest.fov_deg))
    shot.keys.curves[name] = {{0, value}};
  for (const vec2 angles_deg : {vec2(50, -20), vec2(70, -35)})
    EXPECT_LT(glm::distance(pixel_in(shot.view(0), angles_deg, 0.5f), pixel_in(seen, angles_deg, 0.5f)),
              1e-2f);
}

TEST(SphereShot, TheDefaultAngleFitsACroppedPanorama) {
  EXPECT_FLOAT_EQ(default_fov_deg({16, 9}), 90);
  EXPECT_FLOAT_EQ(default_fov_deg({16, 9}, front_hemisphere, 20), 90);
  // 40 degrees from top to bottom is 66 across.
  const float strip_deg = default_fov_deg({16, 9}, {.north_deg = 20, .height_deg = 40});
  EXPECT_LT(strip_deg, 66);
  EXPECT_GT(strip_deg, 58);
}

}  // namespace
}  // namespace oriel
