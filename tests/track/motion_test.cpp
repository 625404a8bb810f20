#include <numbers>
#include <random>

#include "track/follower.hpp"
#include "track/poses.hpp"
#include "track/predictor.hpp"
#include "track/smoothing.hpp"

namespace oriel::test {
namespace {

constexpr double frame_s = 1.0 / 60;
constexpr vec3 seat_m(0.2f, 0.1f, 0.4f);
constexpr vec3 home_m(0, 0, default_viewing_distance_m);
constexpr vec3 half_ipd_m(0.032f, 0, 0);

TEST(OneEuro, QuietensRestAndKeepsUpWithMotion) {
  std::mt19937 random(1);
  std::normal_distribution<float> noise(0, 0.0003f);
  OneEuro<float> filter({.rest_cutoff_hz = 1, .hz_per_speed = 50}, 0);
  float squares = 0;
  for (int i = 0; i < 900; ++i) squares += std::pow(filter.next(noise(random), 1.0 / 30), 2.f);
  EXPECT_LT(std::sqrt(squares / 900), 0.4f * noise.stddev());

  float value = 0;
  for (int i = 1; i <= 30; ++i) value = filter.next(0.5f * static_cast<float>(i) / 30, 1.0 / 30);
  EXPECT_LT((0.5f - value) / 0.5f, 0.01f) << "seconds of lag";
}

TEST(Predictor, HidesMostOfTheDelayWithoutSteps) {
  const auto head_m = [](double time_s) { return vec3(0.15 * std::sin(std::numbers::pi * time_s), 0, 0.5); };
  constexpr double delay_s = 0.04;
  Predictor predictor;
  Pose newest;
  float predicted_error = 0;
  float held_error = 0;
  vec3 last_error(0);
  for (int frame = 0; frame < 240; ++frame) {
    const double time_s = frame * frame_s;
    if (frame % 2 == 0) predictor.add(newest = pose_of(time_s - delay_s, head_m(time_s - delay_s)));
    const vec3 error = predictor.at(time_s).centre_m() - head_m(time_s);
    if (frame > 30) {
      predicted_error += glm::length(error);
      held_error += glm::distance(newest.centre_m(), head_m(time_s));
      EXPECT_TRUE(is_near(error, last_error, 0.002f)) << "held, it would step by 8 mm";
    }
    last_error = error;
  }
  EXPECT_LT(predicted_error, 0.3f * held_error);
}

TEST(Predictor, DoesNotRunOnWhenPosesStop) {
  Predictor predictor;
  for (int i = 0; i <= 30; ++i) predictor.add(pose_of(i * frame_s, {0.5 * i * frame_s, 0, 0.5}));
  EXPECT_TRUE(is_near(predictor.at(1.2).centre_m(), {0.25, 0, 0.5}, 0.07f));
  EXPECT_FALSE(predictor.at(2).found);
}

TEST(Predictor, TakesACutForNoMovement) {
  Predictor predictor;
  predictor.add(pose_of(0, home_m));
  predictor.add(pose_of(frame_s, seat_m));
  EXPECT_TRUE(is_near(predictor.at(0.1).centre_m(), seat_m));
}

/// Feeds a follower at 60 Hz, and notes the longest step of its eye.
struct Sitting {
  vec3 spend(double seconds, Pose pose) {
    for (const double end_s = time_s + seconds; time_s < end_s; time_s += frame_s) {
      pose.time_s = time_s;
      const vec3 eye_m = follower.next(pose, profile).eye_m;
      if (time_s > 0) longest_step_m = std::max(longest_step_m, glm::distance(eye_m, last_m));
      last_m = eye_m;
    }
    return last_m;
  }

  Profile profile;
  Follower follower;
  double time_s = 0;
  vec3 last_m{0};
  float longest_step_m = 0;
};

TEST(Follower, DrawsForTheChosenEyeAndItsOffset) {
  const auto eye_for = [](Profile profile) { return Follower().next(pose_of(0, seat_m), profile).eye_m; };
  EXPECT_TRUE(is_near(eye_for({}), seat_m + half_ipd_m));
  EXPECT_TRUE(is_near(eye_for({.eye = ViewerEye::left}), seat_m - half_ipd_m));
  EXPECT_TRUE(is_near(eye_for({.eye = ViewerEye::centre, .eye_offset_m = {0.1, 0, -0.2}}), {0.3, 0.1, 0.2}));
  EXPECT_GT(eye_for({.eye_offset_m = {0, 0, -5}}).z, 0);
}

TEST(Follower, AutoFollowsTheOpenEyeAndIgnoresBlinks) {
  Sitting sitting{.profile = {.eye = ViewerEye::automatic}};
  sitting.spend(1, pose_of(0, seat_m));
  sitting.spend(0.25, pose_of(0, seat_m, 0, 1));
  sitting.spend(0.1, pose_of(0, seat_m));
  EXPECT_TRUE(is_near(sitting.spend(2, pose_of(0, seat_m, 0, 0)), seat_m));
  EXPECT_EQ(sitting.longest_step_m, 0);

  EXPECT_TRUE(is_near(sitting.spend(1.5, pose_of(0, seat_m, 0.1f, 0.7f)), seat_m + half_ipd_m));
  EXPECT_TRUE(is_near(sitting.spend(1, pose_of(0, seat_m, 0, 0)), seat_m + half_ipd_m));
  EXPECT_TRUE(is_near(sitting.spend(1.5, pose_of(0, seat_m, 1, 0)), seat_m - half_ipd_m));
  EXPECT_TRUE(is_near(sitting.spend(1.5, pose_of(0, seat_m)), seat_m));
  EXPECT_LT(sitting.longest_step_m, 0.015f);
}

TEST(Follower, HoldsThroughAMomentsLossAndThenEasesHomeAndBack) {
  Sitting sitting{.profile = {.eye = ViewerEye::centre}};
  sitting.spend(1, pose_of(0, seat_m));
  EXPECT_TRUE(is_near(sitting.spend(0.3, {}), seat_m));
  EXPECT_TRUE(is_near(sitting.spend(2, {}), home_m));
  EXPECT_LT(sitting.longest_step_m, 0.007f);
  EXPECT_TRUE(is_near(sitting.spend(0.4, pose_of(0, seat_m)), seat_m));
  sitting.spend(0.2, {});
  EXPECT_TRUE(is_near(sitting.spend(0.4, pose_of(0, home_m)), home_m));
  EXPECT_LT(sitting.longest_step_m, 0.025f);
}

}  // namespace
}  // namespace oriel::test
