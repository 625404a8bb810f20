#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "core/statistics.hpp"
#include "prepare/stereo/gaps.hpp"
#include "prepare/stereo/other_eye.hpp"
#include "prepare/stereo/semi_global.hpp"
#include "support/stereo_pairs.hpp"

namespace oriel {
namespace {

using test::RoomPair;

constexpr Size flat_size{.width = 400, .height = 300};

const RoomPair& flat_room() {
  static const RoomPair pair = test::flat_room_pair(flat_size, 0.12f);
  return pair;
}

float px_per_inverse_depth(const RoomPair& pair) {
  return pair.rig.baseline_m * focal_length_px(flat_size.width, pair.rig.fov_deg);
}

PairDepth depth_from(const EyePair& eyes, const StereoRig& rig) {
  const PairSurvey survey = survey_pair(eyes, rig).value();
  EXPECT_FALSE(survey.swapped);
  return measure_depth(eyes, survey.alignment, rig);
}

/// The error that `share` of the pixels in `area` are within.
float error_of(const Image<float>& found, const Image<float>& truth, float share,
               std::optional<Rect> area = {}) {
  EXPECT_EQ(found.size(), truth.size());
  std::vector<float> errors;
  for (int y = 0; y < truth.height(); ++y)
    for (int x = 0; x < truth.width(); ++x)
      if (!area || area->contains(x, y)) errors.push_back(std::abs(found(x, y) - truth(x, y)));
  return quantile(std::move(errors), share);
}

TEST(Stereo, MeasuresBothEyesToAFractionOfAPixel) {
  const RoomPair& pair = flat_room();
  const PairDepth depth = depth_from(pair.eyes(), pair.rig);
  for (const auto& [found, truth] :
       {std::pair(&depth.front(), &pair.left), std::pair(&depth.back(), &pair.right)}) {
    EXPECT_LT(error_of(found->inverse_depth, truth->inverse_depth, 0.5f) * px_per_inverse_depth(pair), 0.06f);
    EXPECT_LT(error_of(found->inverse_depth, truth->inverse_depth, 0.95f) * px_per_inverse_depth(pair), 1);
  }
}

TEST(Stereo, FillsWhatOneEyeSeesFromTheFarSide) {
  const RoomPair& pair = flat_room();
  const EyeDepth left = std::move(depth_from(pair.eyes(), pair.rig)[0]);
  const float gain = px_per_inverse_depth(pair);
  int hidden = 0;
  int unmeasured = 0;
  int right = 0;
  for (int y = 0; y < flat_size.height; ++y) {
    for (int x = 0; x < flat_size.width; ++x) {
      const float disparity = gain * pair.left.inverse_depth(x, y);
      const int other_x = x - rounded(disparity);
      if (other_x < 0 || gain * pair.right.inverse_depth(other_x, y) < disparity + 5) continue;
      ++hidden;
      unmeasured += left.measured(x, y) == 0 ? 1 : 0;
      right += std::abs(gain * left.inverse_depth(x, y) - disparity) < 2 ? 1 : 0;
    }
  }
  ASSERT_GT(hidden, 1000);
  EXPECT_GT(unmeasured, 0.8 * hidden);
  EXPECT_GT(right, 0.85 * hidden);
}

TEST(Stereo, APlainRimStaysWithItsThingUnlessOnlyOneEyeSeesThere) {
  constexpr int outline_x = 200;
  for (const Eye eye : {Eye::left, Eye::right}) {
    Image<Rgba8> colour(flat_size);
    Image<float> disparity(flat_size);
    parallel_texels(flat_size, [&](Point p) {
      at(colour, p) = p.x < outline_x ? Rgba8{200, 170, 0, 255} : Rgba8{90, 90, 90, 255};
      at(disparity, p) = p.x < outline_x - 6 ? 25 : p.x < outline_x + 2 ? NAN : 5;
    });
    grow_near_sides(disparity, colour, eye);
    EXPECT_EQ(disparity(outline_x - 1, 100) == 25, eye == Eye::left);
    EXPECT_TRUE(std::isnan(disparity(outline_x, 100)));
  }
}

TEST(Stereo, EachPartOfAStitchedEyeIsBroughtToItsOwnHeight) {
  const auto drop_at = [](int x) { return x < flat_size.width / 2 ? 1.0f : -0.5f; };
  Image<Rgba8> right(flat_size);
  parallel_texels(flat_size, [&](Point p) {
    at(right, p) =
        to_texel(vec3(std::clamp(20 * (static_cast<float>(p.y) - 145 - drop_at(p.x)), 0.0f, 255.0f)));
  });
  std::vector<TiePoint> ties;
  for (int y = 0; y < flat_size.height; y += 15)
    for (int x = 0; x < flat_size.width; x += 15)
      ties.emplace_back(Point(x, y), vec2(x, y) + vec2(0, drop_at(x)));
  const Image<Rgba8> matched = with_heights_matched(right, ties);
  EXPECT_NEAR(matched(100, 150).g, 100, 2);
  EXPECT_NEAR(matched(300, 150).g, 100, 2);
}

TEST(Stereo, LevelsARightEyeThatIsHighRolledAndDark) {
  const RoomPair& pair = flat_room();
  const Image<Rgba8> askew =
      aligned(pair.right.colour, {.shift = {0, 0.01f}, .roll = 0.012f, .gain = vec3(0.85f)});
  const PairSurvey survey = survey_pair({pair.left.colour, askew}, pair.rig).value();
  EXPECT_NEAR(survey.alignment.shift.y, -0.01f, 2e-4f);
  EXPECT_NEAR(survey.alignment.roll, -0.012f, 5e-4f);
  EXPECT_NEAR(survey.alignment.gain.g, 1 / 0.85f, 0.01f);
  const PairDepth depth = measure_depth({pair.left.colour, askew}, survey.alignment, pair.rig);
  EXPECT_LT(error_of(depth[0].inverse_depth, pair.left.inverse_depth, 0.5f) * px_per_inverse_depth(pair),
            0.12f);
}

TEST(Stereo, AConvergedPairKeepsItsShapeWithTheFarthestAtInfinity) {
  const RoomPair& pair = flat_room();
  const float back_wall = pair.left.inverse_depth(flat_size.width / 2, flat_size.height / 3);
  Image<float> beyond_wall = pair.left.inverse_depth.clone();
  for (float& value : beyond_wall.pixels()) value -= back_wall;
  // The second puts everything behind the screen, as a swapped pair of parallel cameras would.
  for (const float shift_px : {15.0f, 40.0f}) {
    const Image<Rgba8> converged = aligned(pair.right.colour, {.shift = {-shift_px / flat_size.width, 0}});
    const PairDepth depth = depth_from({pair.left.colour, converged}, pair.rig);
    EXPECT_LT(error_of(depth[0].inverse_depth, beyond_wall, 0.7f) * px_per_inverse_depth(pair), 0.6f)
        << shift_px;
  }
}

TEST(Stereo, TellsASwappedPairWhateverItsConvergence) {
  const RoomPair& pair = flat_room();
  for (const float shift_px : {0.0f, 15.0f, 40.0f}) {
    const Image<Rgba8> right = aligned(pair.right.colour, {.shift = {-shift_px / flat_size.width, 0}});
    EXPECT_TRUE(survey_pair({right, pair.left.colour}, pair.rig).value().swapped) << shift_px;
  }
}

TEST(Stereo, NamesWhatIsWrongWithTwoPicturesThatAreNoPair) {
  const RoomPair& pair = flat_room();
  const Image<Rgba8> elsewhere = test::grained_room({.look = {.yaw_deg = 170}}, flat_size, 25).colour;
  const Image<Rgba8> grey(flat_size, {.r = 90, .g = 90, .b = 90, .a = 255});
  EXPECT_EQ(survey_pair({pair.left.colour, pair.left.colour}, pair.rig).error(), PairFault::identical);
  EXPECT_EQ(survey_pair({pair.left.colour, elsewhere}, pair.rig).error(), PairFault::unrelated);
  EXPECT_EQ(survey_pair({grey, grey}, pair.rig).error(), PairFault::featureless);
}

TEST(Stereo, AnySizeGivesFiniteDepth) {
  test::Dice dice(3);
  const auto noise = [&](int, int) { return test::pixel_of(vec3(dice(0, 255))); };
  for (const Size size : {Size{1, 1}, Size{2, 300}, Size{300, 2}, Size{33, 17}}) {
    const Image<Rgba8> left = test::generated(size, noise);
    const Image<Rgba8> right = test::generated(size, noise);
    for (const auto part :
         {std::optional<SpherePart>(), std::optional(SpherePart{}), std::optional(front_hemisphere)}) {
      const StereoRig rig{.baseline_m = 0.06f, .fov_deg = 60, .part = part};
      EXPECT_FALSE(survey_pair({left, right}, rig));
      for (const EyeDepth& depth : measure_depth({left, right}, {}, rig))
        EXPECT_TRUE(std::ranges::all_of(depth.inverse_depth.pixels(),
                                        [](float value) { return std::isfinite(value) && value >= 0; }));
    }
  }
}

TEST(Stereo, EveryWidthOfVectorGivesTheSameMatch) {
  const auto match = [] { return match_semi_globally(flat_room().eyes(), {.first = -5, .count = 64}); };
  const Disparities best = match();
  const auto same = [](float a, float b) { return a == b || (std::isnan(a) && std::isnan(b)); };
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    const Disparities found = match();
    EXPECT_TRUE(std::ranges::equal(found.left.pixels(), best.left.pixels(), same)) << hwy::TargetName(target);
    EXPECT_TRUE(std::ranges::equal(found.right.pixels(), best.right.pixels(), same))
        << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Stereo, TheOtherEyeShowsWhatIsHiddenFromThisOne) {
  const RoomPair& pair = flat_room();
  const OtherEye right{.colour = pair.right.colour,
                       .inverse_depth = pair.right.inverse_depth,
                       .shift_px_m = -px_per_inverse_depth(pair)};
  const auto left_x = [&](int x, int y) {
    return static_cast<float>(x) - right.shift_px_m * pair.right.inverse_depth(x, y);
  };
  // The wall just to the right of a cupboard, which covers it for the left eye.
  constexpr int y = 200;
  int x = flat_size.width / 2;
  while (test::is_furniture(pair.right.colour(x, y))) ++x;
  x += 3;
  ASSERT_TRUE(test::is_furniture(pair.left.colour(rounded(left_x(x, y)), y)));
  const float wall = pair.right.inverse_depth(x, y);
  EXPECT_LE(test::difference(right.colour_at({left_x(x, y), y}, wall).value(), pair.right.colour(x, y)), 1);
  EXPECT_FALSE(right.colour_at({left_x(x, y) - 10, y}, wall));
}

/// The room with its back wall painted over.
std::array<Image<Rgba8>, 2> with_blank_wall(const RoomPair& pair, float wall) {
  const auto painted = [&](const test::RoomPicture& eye) {
    return test::generated(flat_size, [&](int x, int y) {
      return eye.inverse_depth(x, y) < 1.001f * wall ? Rgba8{200, 200, 210, 255} : eye.colour(x, y);
    });
  };
  return {painted(pair.left), painted(pair.right)};
}

TEST(Stereo, ABlankWallStaysSmoothAndAnEstimateShapesIt) {
  const RoomPair& pair = flat_room();
  const Rect middle{.x = 170, .y = 50, .width = 120, .height = 80};
  const auto [left, right] = with_blank_wall(pair, pair.left.inverse_depth(200, 100));
  EyeDepth depth = std::move(depth_from({left, right}, pair.rig)[0]);
  const float gain = px_per_inverse_depth(pair);
  EXPECT_EQ(depth.measured(200, 100), 0);
  EXPECT_LT(error_of(depth.inverse_depth, pair.left.inverse_depth, 1, middle) * gain, 1.5f);

  // The estimate knows of a bulge that the eyes cannot show.
  const auto bulging = test::generated(flat_size, [&](int x, int y) {
    return pair.left.inverse_depth(x, y) + (middle.contains(x, y) ? 0.2f : 0);
  });
  const float floor_before = depth.inverse_depth(300, 290);
  fill_from_estimate(depth, test::generated(flat_size, [&](int x, int y) { return 40 * bulging(x, y) + 7; }));
  EXPECT_LT(error_of(depth.inverse_depth, bulging, 0.9f, middle) * gain, 0.2f);
  EXPECT_EQ(depth.inverse_depth(300, 290), floor_before);
}

TEST(Stereo, ASphereHasOneScaleForBothEyesAndNoSeam) {
  constexpr Size size{.width = 768, .height = 384};
  const RoomPair pair = test::sphere_room_pair(size, 0.15f);
  const PairDepth depth = depth_from(pair.eyes(), pair.rig);
  for (const auto& [found, truth] :
       {std::pair(&depth.front(), &pair.left), std::pair(&depth.back(), &pair.right)}) {
    EXPECT_LT(error_of(found->inverse_depth, truth->inverse_depth, 0.5f), 0.006f);
    EXPECT_LT(error_of(found->inverse_depth, truth->inverse_depth, 0.9f), 0.04f);
    for (const int x : {0, size.width - 4})
      EXPECT_LT(error_of(found->inverse_depth, truth->inverse_depth, 0.9f, Rect{x, 0, 4, size.height}),
                0.04f);
  }
  EXPECT_TRUE(survey_pair({pair.right.colour, pair.left.colour}, pair.rig).value().swapped);
}

TEST(Stereo, Vr180IsMatchedAlongItsCurvedLines) {
  constexpr Rect front{.x = 192, .width = 384, .height = 384};
  const auto eye = [&](float x_m) {
    const test::RoomPicture all =
        test::grained_room({.eye_m = {x_m, 0, 0}, .projection = Projection::equirect}, {768, 384}, 16);
    return test::RoomPicture{Image<Rgba8>(all.colour.view().crop(front)),
                             Image<float>(all.inverse_depth.view().crop(front))};
  };
  const RoomPair pair{eye(0), eye(0.15f), {.baseline_m = 0.15f, .part = front_hemisphere}};
  const PairDepth depth = depth_from(pair.eyes(), pair.rig);
  // Low and to the side, the right eye sees things several rows away.
  EXPECT_LT(error_of(depth[0].inverse_depth, pair.left.inverse_depth, 0.7f, Rect{50, 270, 60, 70}), 0.02f);
  EXPECT_LT(error_of(depth[1].inverse_depth, pair.right.inverse_depth, 0.5f), 0.012f);
}

}  // namespace
}  // namespace oriel
