#include "view/shot.hpp"

#include <gtest/gtest.h>

#include <glm/geometric.hpp>
#include <limits>
#include <ranges>

#include "support/pictures.hpp"

namespace oriel::test {
namespace {

constexpr Size photo_size{.width = 1200, .height = 800};
const PhotoCamera camera{.size = photo_size, .lens = centred_lens(photo_size, 1000)};
const std::vector all_motions = motion_names() | std::views::values | std::ranges::to<std::vector>();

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

Coverage coverage_for(const Shot& shot) {
  return coverage_of(sample_views(shot), shot.frame, camera, summarise(landscape()).all);
}

Shot styled(Motion motion, const MotionStyle& style) {
  return plan_shot(camera, landscape(), {.frame = photo_size, .motion = {{.motion = motion, .style = style}}})
      .value();
}

bool is_one_way(Motion motion) {
  return motion == Motion::push_in || motion == Motion::pull_out || motion == Motion::ken_burns;
}

vec2 seen_at(const Shot& shot, float phase, vec2 photo_px, float inverse_depth) {
  return project(rays_of(shot.view(phase), camera.lens), photo_px, inverse_depth).value();
}

TEST(Motion, EveryPresetMovesAndClosesItsLoopWithNoJumpInSpeed) {
  for (const Motion motion : all_motions) {
    SCOPED_TRACE(static_cast<int>(motion));
    const Shot shot = styled(motion, {.loop = is_one_way(motion) ? std::optional(true) : std::nullopt});
    const auto at = [&](float phase) { return seen_at(shot, phase, {1100, 700}, nearest_ground); };
    constexpr float step = 1.0f / 2000;
    EXPECT_GT(std::max(glm::distance(at(0), at(0.3f)), glm::distance(at(0), at(0.6f))), 5);
    EXPECT_LE(glm::distance(at(0), at(1)), 0.01f);
    EXPECT_LE(glm::distance(at(step) - at(0), at(1) - at(1 - step)), 0.005f);

    const auto eye = [&](float phase) { return eye_at(*shot.motion, phase, {0, 0, 0.55}); };
    EXPECT_GT(std::max(glm::distance(eye(0), eye(0.3f)), glm::distance(eye(0), eye(0.6f))), 0.02f);
    EXPECT_LE(glm::distance(eye(step) - eye(0), eye(1) - eye(1 - step)), 2e-5f);
  }
}

TEST(Motion, AOneWayMoveStaysAtItsEndAndReversesExactly) {
  for (const Motion motion : {Motion::push_in, Motion::pull_out, Motion::ken_burns}) {
    const auto at = [&](float phase, MotionStyle style = {}) {
      return seen_at(styled(motion, style), phase, {1100, 700}, nearest_ground);
    };
    EXPECT_GT(glm::distance(at(0), at(1)), 50);
    EXPECT_EQ(at(1), at(1.4f));
    EXPECT_LE(glm::distance(at(0.2f), at(0.8f, {.reverse = true})), 0.1f);
  }
}

TEST(Motion, EasingPacesAMoveAndPhaseTurnsALineIntoARing) {
  const auto head = [](const MotionStyle& style, float phase) {
    return vec2(eye_at({.style = style}, phase, {0, 0, 0.55})) / 0.1f;
  };
  const auto share = [&](Easing easing) {
    return (1 + head({.easing = easing, .loop = false}, 1.0f / 3).x) / 2;
  };
  EXPECT_NEAR(share(Easing::linear), 1.0 / 3, 1e-4);
  EXPECT_NEAR(share(Easing::in_out), 0.25, 1e-4);
  EXPECT_NEAR(share(Easing::in), 0.134, 1e-3);
  EXPECT_NEAR(share(Easing::out), 0.5, 1e-4);
  for (const float phase : {0.1f, 0.4f, 0.8f})
    EXPECT_NEAR(glm::length(head({.amplitude = Vec3{2, 2, 0}, .phase = {0, 0.25, 0}}, phase)), 2, 1e-4);
}

TEST(Motion, ADollyZoomHoldsTheSubjectsPlaneAndSwellsWhatIsBehind) {
  const Shot shot = shot_of(Motion::dolly_zoom);
  const auto width = [&](float phase, float depth) {
    return seen_at(shot, phase, {900, 300}, depth).x - seen_at(shot, phase, {200, 300}, depth).x;
  };
  EXPECT_NEAR(width(0.5f, subject), width(0, subject), 0.1f);
  EXPECT_GT(width(0.5f, sky), 1.1f * width(0, sky));
}

TEST(Shot, FocusAtPicksThePointThatStaysStill) {
  const vec2 ground_px(965, 645);
  const float depth = landscape()(96, 64);
  for (const Motion motion : all_motions) {
    if (motion == Motion::ken_burns || motion == Motion::handheld) continue;  // They also pan.
    const Shot shot =
        shot_of(motion, {.frame = photo_size, .focus_at = (ground_px + 0.5f) / extent_of(photo_size)});
    for (const float phase : {0.25f, 0.5f, 0.9f})
      EXPECT_LE(glm::distance(seen_at(shot, phase, ground_px, depth), seen_at(shot, 0, ground_px, depth)),
                0.1f);
  }
}

TEST(Shot, ANarrowFrameKeepsTheSubjectAndAWideOneItsHead) {
  const Shot tall = shot_of(Motion::sway, {.frame = {450, 800}});
  EXPECT_NEAR(seen_at(tall, 0, {270, 300}, subject).x, 225, 12);
  const Shot wide = shot_of(Motion::sway, {.frame = {1200, 300}});
  EXPECT_NEAR(seen_at(wide, 0, {270, 200}, subject).y, 0.12 * 300, 12);
}

TEST(Shot, AFrameSlidesNoFartherThanThePhotoReaches) {
  const Shot shot = plan_shot(camera, landscape(), {.frame = {450, 800}, .crop_at = vec2(1, 1)}).value();
  EXPECT_LE(glm::distance(seen_at(shot, 0, {1199, 799}, sky), vec2(449, 799)), 0.01f);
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
  for (int step = 0; step < 150; ++step) {
    const Rays rays = rays_of(shot.view(step / 149.0, step % 2 == 0 ? -0.5f : 0.5f), camera.lens);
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

TEST(Shot, NoPresetShowsABorderInAnyShapeOrEye) {
  for (const Motion motion : all_motions) {
    for (const ShotOptions& options : {ShotOptions{.frame = photo_size},
                                       {.frame = {450, 800}, .crop_at = vec2(0)},
                                       {.frame = {1200, 500}, .rig = {.parallax = 0.025f}}})
      EXPECT_LE(overshoot_px(shot_of(motion, options)), 0.005 * 1200 + 1.5)
          << static_cast<int>(motion) << " in " << options.frame.width << "x" << options.frame.height;
  }
}

TEST(Shot, TheCropHidesTheBorderAtAKeyThatLastsAnInstant) {
  const double peak_s = 5 * 70 / 149.0;
  const Keyframes keys{.curves = {{"x", {{peak_s - 0.01, 0}, {peak_s, 0.1f}, {peak_s + 0.01, 0}, {5, 0}}}}};
  EXPECT_NEAR(overshoot_px(plan_shot(camera, landscape(), {.frame = photo_size, .keys = keys}).value()), 5.5,
              1);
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
  EXPECT_EQ(coverage_for(shot_of(Motion::sway, {.frame = {300, 200}, .zoom = 1})).scaled, (Size{300, 200}));
  EXPECT_EQ(coverage_for(shot_of(Motion::sway, {.frame = {300, 200}, .zoom = 2})).scaled, (Size{600, 400}));
  EXPECT_EQ(coverage_for(shot_of(Motion::sway, {.frame = {2400, 1600}, .zoom = 1})).scaled, photo_size);
}

TEST(Coverage, LeavesOutWhatANarrowFrameNeverSees) {
  const Coverage coverage = coverage_for(shot_of(Motion::sway, {.frame = {200, 800}, .zoom = 1}));
  EXPECT_EQ(coverage.crop.height, 800);
  EXPECT_LE(coverage.crop.width, 250);
}

TEST(Coverage, HoldsEveryRayAndItsParallax) {
  for (const Motion motion : all_motions) {
    for (const Size frame : {photo_size, Size{200, 500}}) {
      // A stronger dolly zoom would see past the widest margin.
      const float intensity = motion == Motion::dolly_zoom ? 1 : 2;
      const Shot shot = shot_of(motion, {.frame = frame, .look = {3, -2, 5}, .zoom = 1}, intensity);
      const auto& [scaled, crop, margins, lens, shift_px_m] = coverage_for(shot);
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
