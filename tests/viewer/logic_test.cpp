#include <gtest/gtest.h>

#include <glm/geometric.hpp>
#include <set>

#include "logic/calibration.hpp"
#include "logic/settings.hpp"
#include "logic/steering.hpp"
#include "support/pictures.hpp"

namespace oriel::viewer {
namespace {

/// The right-hand one of two displays, with a window in its top right quarter.
Desk second_display() {
  return {.window = {.x = 2880, .y = 0, .width = 960, .height = 540},
          .display = {.x = 1920, .y = 0, .width = 1920, .height = 1080},
          .pixels = {1920, 1080}};
}

void expect_close(vec3 a, vec3 b) {
  EXPECT_LE(glm::distance(a, b), 1e-5f) << a.x << ' ' << a.y << ' ' << a.z;
}

TEST(Desk, AWindowTakesItsTruePlaceOnItsOwnMonitor) {
  const Pane pane = pane_of(second_display(), {0.64f, 0.36f});
  expect_close({pane.size_m, 0}, {0.32f, 0.18f, 0});
  expect_close(pane.centre_m, {0.16f, 0.09f, 0});
}

TEST(Desk, TheSizeIsTheUsersOrElseTheDisplaysAndTurnsWithTheMonitor) {
  Desk desk = second_display();
  expect_close({monitor_size_m(desk, std::nullopt), 0}, {0.53f, 0.298125f, 0});
  desk.reported_m = {0.6f, 0.34f};
  EXPECT_EQ(monitor_size_m(desk, std::nullopt), vec2(0.6f, 0.34f));
  EXPECT_EQ(monitor_size_m(desk, vec2(0.7f, 0.4f)), vec2(0.7f, 0.4f));
  std::swap(desk.display.width, desk.display.height);
  EXPECT_EQ(monitor_size_m(desk, std::nullopt), vec2(0.34f, 0.6f));
  EXPECT_EQ(monitor_size_m(desk, vec2(0.7f, 0.4f)), vec2(0.4f, 0.7f));
}

TEST(Desk, ASizeThatCannotBeTrueIsNotBelieved) {
  Desk desk = second_display();
  for (const vec2 claim_m : {vec2(0), vec2(0.016f, 0.009f), vec2(0.16f, 0.09f), vec2(0.4f, 0.3f)}) {
    desk.reported_m = claim_m;
    EXPECT_FALSE(credible_size_m(desk)) << claim_m.x;
  }
}

TEST(Steering, TheEyeFollowsThePointerTheKeysAndTheWheel) {
  Steering steering;
  const auto after = [&](const ManualInput& manual) {
    return steering.step(manual, std::nullopt, {}, 0.5f, 0.06f, 1);
  };
  const Viewpoint top_right = after({.pointer = vec2(1, 0)});
  expect_close(top_right.eye_m, {0.165f, 0.1f, 0.5f});
  expect_close(top_right.right_m - top_right.left_m, {0.06f, 0, 0});
  EXPECT_LT(after({.keys = {-1, 0, 0}}).eye_m.x, 0);
  EXPECT_NEAR(after({.wheel = 1000}).eye_m.z, 0.5f / std::numbers::e, 1e-4);
  expect_close(after({.go_home = true}).eye_m, {0, 0, 0.5f});
}

TEST(Steering, ATrackerTakesOverWithoutAJumpAndThenWithoutLag) {
  Steering steering;
  const Pane pane{.size_m = {0.2f, 0.1f}, .centre_m = {0.1f, 0, 0}};
  const auto eye_m = [&](float x_m) {
    return steering.step({}, Viewpoint{.eye_m = {x_m, 0, 0.6f}}, pane, 0.55f, 0.064f, 1 / 60.0f).eye_m;
  };
  vec3 last_m(0, 0, 0.55f);
  for (int frame = 0; frame < 60; ++frame) {
    const vec3 now_m = eye_m(0.3f);
    ASSERT_LT(glm::distance(now_m, std::exchange(last_m, now_m)), 0.03f);
  }
  expect_close(eye_m(-0.2f), {-0.3f, 0, 0.6f});
}

TEST(Steering, AnEyeThatIsSentIsInTheRoomAndStaysBeforeTheGlass) {
  Steering steering;
  const Pane table{.in_room = glass_of(ScreenPose{{0, -0.4f, 0}, {.pitch_deg = -90}}, vec3(0), 0.5f)};
  const auto eye_m = [&](std::optional<vec3> sent_m) {
    return steering.step({}, std::nullopt, table, 0.5f, 0.064f, 10, sent_m).eye_m;
  };
  expect_close(eye_m({}), {0, -0.5f, 0.4f});
  expect_close(eye_m(vec3(0.1f, 0.2f, 0.3f)), {0.1f, -0.3f, 0.6f});
  EXPECT_GT(eye_m(vec3(0, -1, 0)).z, 0);
}

TEST(Wanderer, TakesOverAfterAWaitAndHandsBackWithoutAJump) {
  Wanderer wanderer;
  int frame = 0;
  vec3 last_m(0, 0, 0.55f);
  // Returns how far the eye strays from the one that it is given.
  const auto run = [&](int seconds, vec3 steered_m, float size) {
    float strays_m = 0;
    for (const int end = frame + 60 * seconds; frame < end; ++frame) {
      const Wander wander{.size = size, .after_s = 3, .clock_s = 2e9 + frame / 60.0};
      const vec3 eye_m = wanderer.step({.eye_m = steered_m}, wander, {}, 0.55f, 1 / 60.0f).eye_m;
      EXPECT_LT(glm::distance(eye_m, std::exchange(last_m, eye_m)), 0.012f);
      strays_m = std::max(strays_m, glm::distance(eye_m, steered_m));
    }
    return strays_m;
  };
  EXPECT_EQ(run(2, last_m, 1), 0);
  EXPECT_NEAR(run(20, last_m, 1), 0.11f, 0.01f);
  // The tracker has a visitor at once, well off to the side.
  const vec3 visitor_m(0.3f, 0.1f, 0.7f);
  run(2, visitor_m, 0);
  EXPECT_EQ(run(5, visitor_m, 0), 0);
}

TEST(ScreenPose, AnglesComeBackFromAnyRotationEvenStraightDown) {
  test::Dice dice(2);
  for (int i = 0; i < 200; ++i) {
    const float pitch_deg = i < 40 ? (i % 2 == 0 ? 90 : -90) : dice(-89.0f, 89.0f);
    const mat3 turn = world_from_view({dice(-180.0f, 180.0f), pitch_deg, dice(-180.0f, 180.0f)});
    for (int axis = 0; axis < 3; ++axis) expect_close(world_from_view(look_of(turn))[axis], turn[axis]);
  }
}

TEST(ScreenPose, ScreensShareOneRestAndAPhotoIsWholeFromThere) {
  for (const float side : {-1.0f, 1.0f}) {
    const GlassInRoom wall = *glass_of(ScreenPose{{0.2f * side, 0, 0.2f}, {45 * side}}, {0.05f, 0, 0}, 1);
    EXPECT_FALSE(wall.is_table());
    expect_close(moved_by(wall.room_from_screen, wall.rest_m), {0, 0, 1});
    expect_close(squared_up(wall.rest_m, wall, 1), {0, 0, 1});
  }
  const GlassInRoom table = *glass_of(ScreenPose{.look = {.pitch_deg = -90}}, vec3(0), 1);
  EXPECT_TRUE(table.is_table());
  EXPECT_GT(table.rest_m.z, 0.7f);
  EXPECT_LT(table.rest_m.y, -0.5f);
}

/// The scales that are used over 600 frames on a machine with the given costs, once it has settled.
std::set<float> settled_scales(RenderScale& scale, double fixed_s, double full_size_s) {
  test::Dice dice(1);
  std::set<float> used;
  for (int frame = 0; frame < 900; ++frame) {
    const double stall_s = frame % 50 == 0 ? 0.2 : 0;
    scale.record((fixed_s + full_size_s * scale.moving() * scale.moving()) * dice(0.95f, 1.05f) + stall_s,
                 1 / 60.0);
    if (frame >= 300) used.insert(scale.moving());
  }
  return used;
}

TEST(RenderScale, SettlesOnOneScaleThatKeepsUpAndRecovers) {
  RenderScale scale;
  EXPECT_EQ(settled_scales(scale, 0.001, 0.005), std::set{1.0f});
  EXPECT_EQ(settled_scales(scale, 0, 0.022), std::set{0.7f});
  EXPECT_EQ(settled_scales(scale, 0, 0.08), std::set{0.5f});
  EXPECT_EQ(scale.resting(), 1);
  EXPECT_EQ(settled_scales(scale, 0, 2), std::set{0.25f});
  EXPECT_EQ(scale.resting(), 0.33f);
  EXPECT_EQ(settled_scales(scale, 0.003, 0.005), std::set{1.0f});
}

TEST(Stereo, EyesKeepInStepWithTheDisplayWhenARefreshIsMissed) {
  constexpr double refresh_s = 1 / 120.0;
  EXPECT_TRUE(eye_changes(0.1 * refresh_s, refresh_s));
  EXPECT_TRUE(eye_changes(1.2 * refresh_s, refresh_s));
  EXPECT_FALSE(eye_changes(1.9 * refresh_s, refresh_s));
  EXPECT_TRUE(eye_changes(3 * refresh_s, refresh_s));
}

/// Paints everything in a grey that tells where the eye is: 100, and one more for each millimetre to the
/// right.
class EyeGauge final : public Drawable {
 public:
  Result<> draw(const FrameState& state, const RenderTarget& target) override {
    if (state.from_outside) return fail(Errc::unavailable, "no outside");
    viewers_m.push_back(state.viewer.head_m);
    return draw_on_host(target, [&](HostPixels frame) {
      for (int y = 0; y < frame.height(); ++y)
        std::fill_n(frame.colour.row(y), frame.width(),
                    test::pixel_of(vec3(100 + 1000 * state.camera.eye_m.x)));
    });
  }
  [[nodiscard]] DepthScale depth_scale(const FrameState& /*state*/) const override { return {}; }

  std::vector<vec3> viewers_m;
};

/// A gauge that changes with time, on a path that leads the head `led_m` to the right.
Scene::Impl gauge_scene(float led_m = 0) {
  const auto at = [=](double, float) {
    return FrameState{.viewer = {.head_m = {led_m, 0, default_viewing_distance_m}}};
  };
  Scene::Impl scene{.plan = {.path = {.at = at, .duration_s = 5}}, .drawable = std::make_unique<EyeGauge>()};
  scene.drawable->animated = true;
  return scene;
}

RoomState plain_room() {
  return {.monitor_m = {0.53f, 0.3f}, .pane = pane_of(second_display(), {0.53f, 0.3f}), .pixels = {64, 36}};
}

Rgba8 painted_colour(const Settings& settings, const RoomState& now) {
  const Scene::Impl gauge = gauge_scene();
  Painter painter;
  EXPECT_TRUE(painter.paint(gauge, frame_request(settings, now, gauge, {}, 0), 1, 0, 1).value());
  for (const vec3 viewer_m : dynamic_cast<EyeGauge&>(*gauge.drawable).viewers_m)
    expect_close(viewer_m, now.viewpoint.eye_m);
  return painter.picture()(5, 5);
}

TEST(Stereo, RedIsForTheLeftEyeAndSequentialFramesTakeTurns) {
  RoomState now = plain_room();
  EXPECT_EQ(painted_colour({}, now), (Rgba8{100, 100, 100, 255}));
  // The mix is that of files, whose numbers the renderer's tests hold.
  Settings settings{{.stereo = ViewerStereo::anaglyph}};
  const Rgba8 mixed = painted_colour(settings, now);
  EXPECT_NEAR(mixed.r, 68, 8);
  EXPECT_NEAR(mixed.b, 132, 8);
  settings.swap_eyes = true;
  EXPECT_NEAR(painted_colour(settings, now).r, 132, 8);
  EXPECT_EQ(painted_colour({{.stereo = ViewerStereo::sequential}}, now).g, 68);
  now.right_eyes_turn = true;
  EXPECT_EQ(painted_colour({{.stereo = ViewerStereo::sequential}}, now).g, 132);
}

TEST(Stereo, SideBySideHasTheLeftEyeOnTheLeft) {
  Settings settings{{.stereo = ViewerStereo::side_by_side}};
  EXPECT_EQ(painted_colour(settings, plain_room()).g, 68);
  settings.swap_eyes = true;
  EXPECT_EQ(painted_colour(settings, plain_room()).g, 132);
}

TEST(Painter, DrawsOnlyWhenSomethingThatShowsHasChanged) {
  const Scene::Impl gauge = gauge_scene();
  Painter painter;
  RoomState now = plain_room();
  Settings settings;
  int revision = 0;
  const auto draws = [&] {
    return painter.paint(gauge, frame_request(settings, now, gauge, {}, revision), 0.5f, 0, 1).value();
  };
  const auto draws_once = [&] { return draws() && !draws(); };
  EXPECT_TRUE(draws_once());
  EXPECT_EQ(painter.picture().size(), (Size{32, 18}));
  now.face_light = KeyLight{};
  EXPECT_FALSE(draws());
  settings.follow_light = true;
  EXPECT_TRUE(draws_once());
  now.viewpoint.eye_m.y += 0.001f;
  EXPECT_TRUE(draws_once());
  now.time_s = 1;
  EXPECT_TRUE(draws_once());
  ++revision;
  EXPECT_TRUE(draws_once());

  settings.mode = ViewerMode::world;
  EXPECT_FALSE(painter.paint(gauge, frame_request(settings, now, gauge, {}, revision), 0.5f, 0, 1));
  EXPECT_FALSE(draws());
}

TEST(FrameRequest, APathLeadsTheEyeAndTheGlassIsWhatThePictureCovers) {
  Scene::Impl scene = gauge_scene(0.05f);
  scene.plan.options.layout.aspect = 1;
  RoomState now = plain_room();
  now.viewpoint.eye_m.x = 0.02f;
  const FrameRequest request = frame_request({}, now, scene, {}, 0);
  expect_close(request.state.camera.eye_m, {0.07f, 0, 0.55f});
  EXPECT_EQ(request.pixels, (Size{36, 36}));
  expect_close({request.state.viewer.screen_m, 0}, {now.pane.size_m * vec2(36.0f / 64, 1), 0});
}

TEST(WorldView, TheMonitorTheEyeAndTheFrustumToTheGlassAreAllInSight) {
  const RoomState now = plain_room();
  for (const Size frame : {Size{640, 360}, Size{360, 640}, Size{1000, 300}}) {
    const Camera camera = onlooker({}, now.pane, now.monitor_m, 0.55f, frame);
    for (const Stroke& stroke :
         world_strokes(now.pane, now.monitor_m, vec3(0, 0, 0.55f) - now.pane.centre_m)) {
      if (stroke.part == Part::frustum_behind) continue;
      const vec3 seen = frame_point(camera, stroke.from_m, frame).value();
      EXPECT_TRUE(frame.contains(static_cast<int>(seen.x), static_cast<int>(seen.y)))
          << seen.x << ' ' << seen.y;
    }
  }
}

TEST(Calibration, AnAverageNeedsASecondAndAHalfOfStillness) {
  PoseAverage average;
  const auto sit = [&](int from, int to, float x_m, bool found = true) {
    for (int frame = from; frame < to; ++frame) {
      const vec3 place_m(x_m, 0.01f, frame % 2 == 0 ? 0.598f : 0.602f);
      for (int again = 0; again <= frame % 2; ++again)
        average.add({.time_s = frame / 30.0, .found = found, .left_m = place_m, .right_m = place_m});
    }
    return average.place_m();
  };
  EXPECT_FALSE(sit(0, 40, 0));
  EXPECT_FALSE(sit(40, 80, 0.1f));
  EXPECT_FALSE(sit(80, 81, 0.1f, false));
  EXPECT_FALSE(sit(81, 121, 0.1f));
  expect_close(sit(121, 129, 0.1f).value(), {0.1f, 0.01f, 0.6f});
}

TEST(Calibration, SizesAndPlacesFollowFromTheDiagonalAndTheEdge) {
  expect_close({size_with_diagonal({1200, 1600}, 0.5f), 0}, {0.3f, 0.4f, 0});
  expect_close(offset_at(Edge::bottom, {0.3f, 0.4f}), {0, -0.21f, 0});
  expect_close(offset_at(Edge::right, {0.3f, 0.4f}), {0.16f, 0, 0});
}

}  // namespace
}  // namespace oriel::viewer
