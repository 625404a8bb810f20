#include "view/shot.hpp"

#include <gtest/gtest.h>

#include <glm/geometric.hpp>
#include <limits>

#include "support/pictures.hpp"

namespace oriel::test {
namespace {

constexpr Size photo_size{.width = 1200, .height = 800};
const PhotoCamera camera{.size = photo_size, .lens = centred_lens(photo_size, 1000)};
constexpr std::array all_motions{Motion::sway, Motion::vertical, Motion::circle, Motion::zoom};

constexpr float sky = 0.1f;
constexpr float subject = 0.55f;
constexpr float nearest_ground = 1;

/// A figure left of the centre, on ground that comes nearer than it is.
Image<float> landscape() {
  return generated({.width = 120, .height = 80}, [](int x, int y) {
    const float ground =
        glm::mix(sky, nearest_ground, std::clamp(static_cast<float>(y - 40) / 38, 0.0f, 1.0f));
    return x >= 18 && x < 36 && y >= 20 ? std::max(subject, ground) : ground;
  });
}

Shot shot_of(Motion motion, ShotOptions options = {.frame = photo_size}, float intensity = 1) {
  options.motion = {.motion = motion, .intensity = intensity};
  return plan_shot(camera, landscape(), options).value();
}

vec2 seen_at(const Shot& shot, float phase, vec2 photo_px, float inverse_depth) {
  return project(rays_of(shot.view(phase), camera.lens), photo_px, inverse_depth).value();
}

TEST(Motion, EveryPresetMovesAndClosesItsLoopWithNoJumpInSpeed) {
  for (const Motion motion : all_motions) {
    SCOPED_TRACE(static_cast<int>(motion));
    const Shot shot = shot_of(motion);
    const auto at = [&](float phase) { return seen_at(shot, phase, {100, 700}, nearest_ground); };
    constexpr float frame = 1.0f / 150;
    EXPECT_GT(glm::distance(at(0), at(0.3f)), 5);
    EXPECT_LE(glm::distance(at(0), at(1)), 0.01f);
    EXPECT_LE(glm::distance(at(frame) - at(0), at(1) - at(1 - frame)), 0.1f);
  }
}

TEST(Motion, AllButTheCircleStartOnThePhoto) {
  for (const Motion motion : {Motion::sway, Motion::vertical, Motion::zoom}) {
    const Shot shot = shot_of(motion, {.frame = photo_size, .zoom = 1});
    for (const float depth : {sky, nearest_ground})
      EXPECT_LE(glm::distance(seen_at(shot, 0, {100, 700}, depth), vec2(100, 700)), 0.01f);
  }
}

TEST(Motion, SwayMovesNearAgainstFarByFourPercentOfTheWidth) {
  for (const Size frame : {photo_size, Size{480, 270}, Size{300, 600}}) {
    for (const float intensity : {1.0f, 2.5f}) {
      const Shot shot = shot_of(Motion::sway, {.frame = frame}, intensity);
      const auto gap = [&](float phase) {
        return seen_at(shot, phase, {600, 400}, nearest_ground) - seen_at(shot, phase, {600, 400}, sky);
      };
      const vec2 share = (gap(0.75f) - gap(0.25f)) / static_cast<float>(frame.width);
      EXPECT_NEAR(share.x, 0.04f * intensity, 0.001f);
      EXPECT_NEAR(share.y, 0, 1e-5f);
    }
  }
}

TEST(Motion, AFlatPictureStillMoves) {
  const Shot shot =
      plan_shot(camera, Image<float>({4, 4}, 0.5f), {.frame = photo_size, .motion = MotionOptions{}}).value();
  EXPECT_NEAR(glm::distance(seen_at(shot, 0.25f, {600, 400}, 0.5f), seen_at(shot, 0.75f, {600, 400}, 0.5f)),
              0.04 * 1200, 1);
}

TEST(Shot, HoldsAnOffCentreSubjectStill) {
  for (const Motion motion : {Motion::sway, Motion::vertical, Motion::circle}) {
    const Shot shot = shot_of(motion);
    for (const float phase : {0.25f, 0.5f, 0.75f})
      EXPECT_LE(
          glm::distance(seen_at(shot, phase, {270, 300}, subject), seen_at(shot, 0, {270, 300}, subject)),
          0.5f);
  }
}

/// The farthest past the photo's border that the frame ever sees, in the photo's pixels.
float overshoot_px(const Shot& shot) {
  const Image<float> depth = landscape();
  const vec2 last(shot.frame.width - 1, shot.frame.height - 1);
  const vec2 half = vec2(photo_size.width, photo_size.height) / 2.0f;
  float most = -std::numeric_limits<float>::infinity();
  for (int step = 0; step < 60; ++step) {
    const Rays rays = rays_of(shot.view(static_cast<float>(step) / 60), camera.lens);
    for (int i = 0; i <= 40; ++i) {
      const float along = static_cast<float>(i) / 40;
      for (const vec2 share : {vec2(along, 0), vec2(along, 1), vec2(0, along), vec2(1, along)}) {
        // The ground is gentle, so following the depth under the ray finds where it lands.
        const EpipolarLine line = rays.through(share * last);
        vec2 hit = line.at(subject);
        for (int round = 0; round < 4; ++round) {
          const glm::ivec2 cell(glm::clamp(hit / 10.0f, vec2(0), vec2(119, 79)));
          hit = line.at(depth(cell.x, cell.y));
        }
        const vec2 past = glm::abs(hit + 0.5f - half) - half;
        most = std::max({most, past.x, past.y});
      }
    }
  }
  return most;
}

TEST(Shot, CropsJustEnoughToHideAllButHalfAPercentOfBorder) {
  for (const Motion motion : {Motion::sway, Motion::vertical, Motion::circle}) {
    for (const float intensity : {1.0f, 3.0f}) {
      // The frame's outermost pixel centres lie half a pixel inside it.
      EXPECT_NEAR(overshoot_px(shot_of(motion, {.frame = photo_size}, intensity)), 0.005 * 1200 - 0.5, 1)
          << static_cast<int>(motion) << " at " << intensity;
    }
  }
}

TEST(Shot, DoesNotCropWhatNeverShowsABorder) {
  EXPECT_EQ(plan_shot(camera, landscape(), {.frame = photo_size}).value().rest.lens.focal_px,
            camera.lens.focal_px);
  EXPECT_EQ(shot_of(Motion::zoom).rest.lens.focal_px, camera.lens.focal_px);
}

TEST(Shot, RefusesAMotionThatReachesTheFocusPlane) {
  const ShotOptions still{.frame = photo_size, .eye_m = {0, 0, -1.8f}, .focus_m = 2};
  EXPECT_TRUE(plan_shot(camera, landscape(), still));
  ShotOptions moving = still;
  moving.motion = {.motion = Motion::zoom, .intensity = 3};
  const Result<Shot> refused = plan_shot(camera, landscape(), moving);
  ASSERT_FALSE(refused);
  EXPECT_EQ(refused.error().code, Errc::bad_option);
}

TEST(Shot, AVideoKeepsThePhotosShapeWithEvenSidesUpTo1920) {
  EXPECT_EQ(default_frame({4032, 3024}, true), (Size{1920, 1440}));
  EXPECT_EQ(default_frame({3000, 4000}, true), (Size{1440, 1920}));
  EXPECT_EQ(default_frame({641, 427}, true), (Size{640, 426}));
  EXPECT_EQ(default_frame({9000, 1}, true), (Size{1920, 2}));
  EXPECT_EQ(default_frame({4033, 3025}, false), (Size{4033, 3025}));
}

TEST(Coverage, ReducesALargePhotoAndNeverEnlargesASmallOne) {
  EXPECT_EQ(shot_of(Motion::sway, {.frame = {300, 200}, .zoom = 1}).coverage.scaled, (Size{300, 200}));
  EXPECT_EQ(shot_of(Motion::sway, {.frame = {300, 200}, .zoom = 2}).coverage.scaled, (Size{600, 400}));
  EXPECT_EQ(shot_of(Motion::sway, {.frame = {2400, 1600}, .zoom = 1}).coverage.scaled, photo_size);
}

TEST(Coverage, LeavesOutWhatANarrowFrameNeverSees) {
  const Coverage coverage = shot_of(Motion::sway, {.frame = {200, 800}, .zoom = 1}).coverage;
  EXPECT_EQ(coverage.crop.height, 800);
  EXPECT_LE(coverage.crop.width, 250);
}

TEST(Coverage, HoldsEveryRayAndItsParallax) {
  for (const Motion motion : all_motions) {
    for (const Size frame : {photo_size, Size{200, 500}}) {
      const Shot shot = shot_of(motion, {.frame = frame, .look = {3, -2, 5}, .zoom = 1}, 2);
      const auto& [scaled, crop, margins, lens, shift_px_m] = shot.coverage;
      const Rect covered{.x = -margins.left,
                         .y = -margins.top,
                         .width = margins.left + crop.width + margins.right,
                         .height = margins.top + crop.height + margins.bottom};
      Dice dice(4);
      for (int i = 0; i < 500; ++i) {
        const vec2 corner =
            glm::round(vec2{dice(0, 1), dice(0, 1)}) * vec2(frame.width - 1, frame.height - 1);
        const EpipolarLine line = rays_of(shot.view(dice(0, 1)), lens).through(corner);
        const glm::ivec2 texel(glm::round(line.at(i % 2 == 0 ? sky : nearest_ground)));
        ASSERT_TRUE(covered.contains(texel.x, texel.y)) << texel.x << "," << texel.y;
        ASSERT_LE(glm::length(line.slope), 1.01f * shift_px_m);
      }
    }
  }
}

}  // namespace
}  // namespace oriel::test
