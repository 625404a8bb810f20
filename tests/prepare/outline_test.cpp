#include <gtest/gtest.h>

#include "prepare/slide.hpp"
#include "prepare/snap.hpp"

namespace oriel::test {
namespace {

/// A tenth of the contrast between card and wall: fainter than this, a fringe does not catch the eye.
constexpr int faint_levels = 18;

/// As a model gives it: `depth_at(position)` in the photo's pixels, on a grid `factor` times as coarse.
template <class DepthAt>
Image<float> coarse_depth(int factor, const DepthAt& depth_at) {
  return generated(
      {.width = stage_size.width / factor, .height = stage_size.height / factor},
      [&](int x, int y) { return depth_at((vec2(x, y) + 0.5f) * static_cast<float>(factor) - 0.5f); });
}

TEST(Outline, SmallBlurredDepthSnapsToThePhotosEdge) {
  constexpr vec2 centre(60, 47);
  constexpr float radius_px = 25;
  Still still = photograph(stage_size, [&](int x, int y) {
    return Spot{glm::distance(vec2(x, y), centre) < radius_px ? card_colour : wall_colour, 0};
  });
  // The depth's disc is too large, too small, and to one side.
  for (const vec3 error_px : {vec3(0, 0, 3), vec3(0, 0, -2), vec3(2, -2, 0)}) {
    still.inverse_depth = coarse_depth(4, [&](vec2 at) {
      const float outside_px = glm::distance(at, centre + vec2(error_px)) - radius_px - error_px.z;
      return glm::mix(card_depth, wall_depth, glm::smoothstep(-5.0f, 5.0f, outside_px));
    });
    for (const vec2 px : {vec2(12, 0), vec2(-8, 9)}) {
      const Image<Rgba8> frame = after_slide(still, px);
      int specks = 0;
      for (int y = 0; y < stage_size.height; ++y) {
        for (int x = 0; x < stage_size.width; ++x) {
          const float outside_px = glm::distance(vec2(x, y), centre + px) - radius_px;
          const Rgba8 truth = pixel_of(outside_px < 0 ? card_colour : wall_colour);
          specks += std::abs(outside_px) > 1 && difference(frame(x, y), truth) > faint_levels ? 1 : 0;
        }
      }
      EXPECT_EQ(specks, 0) << "error " << error_px.x << "," << error_px.z << ", slide " << px.x;
    }
  }
}

TEST(Outline, ARealSlopeIsNotCutIntoSteps) {
  // A steep floor with bold tiles, whose edges are not depth edges.
  constexpr float shift_px_m = 30;
  const auto floor_at = [](vec2 at) { return wall_depth + 0.008f * at.y; };
  Still still = photograph(stage_size, [](int x, int y) {
    return Spot{(x / 13 + y / 9) % 2 == 0 ? card_colour : wall_colour, 0};
  });
  for (const int factor : {1, 4, 8}) {
    still.inverse_depth = coarse_depth(factor, floor_at);
    const LayeredImage scene = prepared(still, {.shift_px_m = shift_px_m});
    EXPECT_EQ(scene.layer_count(), 1) << factor;
    // A step for each row of tiles would be out by 1 px. The map says nothing past its outermost centres.
    float worst_px = 0;
    for (int y = factor; y < stage_size.height - factor; ++y)
      for (int x = 0; x < stage_size.width; ++x)
        worst_px =
            std::max(worst_px, shift_px_m * std::abs(deepest_at(scene, still, x, y) - floor_at({x, y})));
    EXPECT_LE(worst_px, 0.2f) << factor;
  }
}

Still leaning_pole(int width_px, int slide_px) {
  return photograph(stage_size, [&](int x, int y) {
    const int across = x - 50 - y / 5 - slide_px;
    return across >= 0 && across < width_px ? Spot{card_colour, card_depth} : Spot{wall_colour, wall_depth};
  });
}

TEST(Outline, AThinPoleStaysWhole) {
  for (const int width_px : {1, 2, 4}) {
    for (const int slide_px : {-9, 12}) {
      const Image<Rgba8> frame = after_slide(leaning_pole(width_px, 0), {slide_px, 0});
      EXPECT_EQ(count_differing(frame, leaning_pole(width_px, slide_px).colour, faint_levels), 0)
          << width_px << " px wide, slide " << slide_px;
    }
  }
}

/// A subject whose share of each pixel is `alpha_at(x, y)`, moved by `slide_px`. The wall changes colour a
/// little to its right, so that any wall that the subject carries along shows there.
template <class AlphaAt>
Still soft_subject(int slide_px, const AlphaAt& alpha_at) {
  return photograph(stage_size, [&](int x, int y) {
    const float alpha = alpha_at(x - slide_px, y);
    return Spot{glm::mix(x < 92 ? wall_colour : vec3(40, 220, 120), card_colour, alpha),
                alpha > 0.7f ? card_depth : wall_depth};
  });
}

/// Slides the subject onto the other colour. A ghost would be on the left, and a halo on the right.
template <class AlphaAt>
void expect_no_ghost_or_halo(const AlphaAt& alpha_at) {
  constexpr int slide_px = 18;
  const Image<Rgba8> frame = after_slide(soft_subject(0, alpha_at), {slide_px, 0});
  const Still truth = soft_subject(slide_px, alpha_at);
  const auto wrong_in = [&](int x, int width) {
    const Rect area{.x = x, .width = width, .height = stage_size.height};
    return count_differing(frame.view().crop(area), truth.colour.view().crop(area), faint_levels);
  };
  EXPECT_EQ(wrong_in(0, 92), 0) << "a ghost";
  EXPECT_EQ(wrong_in(92, stage_size.width - 92), 0) << "a halo";
}

float disc_alpha(int x, int y, float edge_px) {
  return std::clamp(0.5f + (25 - glm::length(vec2(x - 56, y - 48))) / edge_px, 0.0f, 1.0f);
}

TEST(Outline, AnAntiAliasedSubjectLeavesNoGhostAndCarriesNoHalo) {
  expect_no_ghost_or_halo([](int x, int y) { return disc_alpha(x, y, 1); });
}

TEST(Outline, ABlurredSubjectLeavesNoGhostAndCarriesNoHalo) {
  expect_no_ghost_or_halo([](int x, int y) { return disc_alpha(x, y, 3); });
}

TEST(Outline, FurThatTheDepthMissesLeavesNoGhostAndCarriesNoHalo) {
  expect_no_ghost_or_halo([](int x, int y) {
    constexpr Rect body{.x = 36, .y = 20, .width = 44, .height = 56};
    const bool on_hair = y % 4 == 2 && (body.contains(x + 4, y) || body.contains(x - 4, y));
    return body.contains(x, y) ? 1 : on_hair ? 0.5f : 0;
  });
}

TEST(Outline, ACamerasMatteFindsHairThatHasTheColoursOfTheGround) {
  constexpr int slide_px = 18;
  constexpr Rect body{.x = 30, .y = 20, .width = 44, .height = 56};
  const auto is_person = [&](int x, int y) {
    return body.contains(x, y) || (y / 2 % 4 == 1 && body.contains(x - 6, y));
  };
  Dice dice(3);
  const Image<float> ground = generated(stage_size, [&](int, int) { return std::round(dice(0, 1)); });
  const auto scene_at = [&](int px) {
    return photograph(stage_size, [&](int x, int y) {
      return Spot{glm::mix(wall_colour, card_colour, is_person(x - px, y) ? 1 : ground(x, y)),
                  body.contains(x - px, y) ? card_depth : wall_depth};
    });
  };
  const Still still = scene_at(0);
  const Image<std::uint8_t> people =
      generated(stage_size, [&](int x, int y) -> std::uint8_t { return is_person(x, y) ? 255 : 0; });
  const auto wrong_with = [&](ImageView<const std::uint8_t> matte) {
    PhotoPart photo = still.photo();
    photo.people = matte;
    const LayeredImage scene = prepare(photo, budget_for_slide(slide_px)).value();
    const Image<Rgba8> frame =
        frame_of(scene, still.view(eye_for_slide({slide_px, 0}), wall_depth), stage_size);
    const Rect hair{.x = body.x + body.width + slide_px, .y = body.y, .width = 6, .height = body.height};
    return count_differing(frame.view().crop(hair), scene_at(slide_px).colour.view().crop(hair), 60);
  };
  EXPECT_GE(wrong_with({}), 20);
  EXPECT_LE(wrong_with(people), 4);
}

TEST(Outline, AVideosEdgesFollowThePicture) {
  const auto outside_px = [](vec2 at) { return glm::distance(at, vec2(60, 47)) - 25; };
  const Still still = photograph(
      stage_size, [&](int x, int y) { return Spot{outside_px({x, y}) < 0 ? card_colour : wall_colour, 0}; });
  const Image<float> soft = coarse_depth(4, [&](vec2 at) {
    return glm::mix(card_depth, wall_depth, glm::smoothstep(-5.0f, 5.0f, outside_px(at - vec2(1, 0))));
  });
  const Image<float> snapped = snapped_depth(still.colour, soft, still.photo().depth_area);
  int wrong = 0;
  for (int y = 0; y < stage_size.height; ++y) {
    for (int x = 0; x < stage_size.width; ++x) {
      const float truth = outside_px({x, y}) < 0 ? card_depth : wall_depth;
      wrong += std::abs(snapped(x, y) - truth) > (card_depth - wall_depth) / 5 ? 1 : 0;
    }
  }
  // Interpolated, some 700 pixels would be this far from their own surface.
  EXPECT_LE(wrong, 15);
}

TEST(Outline, RingingInASharpDepthVideoLeavesNoSpecks) {
  const auto outside_px = [](int x, int y) { return glm::distance(vec2(x, y), vec2(60, 47)) - 25; };
  const Still still = photograph(
      stage_size, [&](int x, int y) { return Spot{outside_px(x, y) < 0 ? card_colour : wall_colour, 0}; });
  const Image<float> ringing = generated(stage_size, [&](int x, int y) {
    const float ripple = std::abs(outside_px(x, y)) < 6 ? ((x + y) % 2 == 0 ? 0.025f : -0.025f) : 0;
    return glm::mix(card_depth, wall_depth, glm::smoothstep(-1.6f, 1.6f, outside_px(x, y)) + ripple);
  });
  const Image<float> snapped = snapped_depth(still.colour, ringing, still.photo().depth_area);
  int specks = 0;
  for (int y = 0; y < stage_size.height; ++y) {
    for (int x = 0; x < stage_size.width; ++x) {
      const float off = std::min(std::abs(snapped(x, y) - card_depth), std::abs(snapped(x, y) - wall_depth));
      specks += off > (card_depth - wall_depth) / 50 ? 1 : 0;
    }
  }
  // At the map's full size, some 1,800 pixels would be this far from both surfaces.
  EXPECT_LE(specks, 20);
}

/// On a plain wall the eye finds even a faint line, so this is far stricter than `faint_levels`.
void expect_a_clean_wall_behind(const Still& still) {
  constexpr int slide_px = 20;
  const Image<Rgba8> frame = after_slide(still, {slide_px, 0});
  const Rect vacated{.x = 0, .y = 30, .width = 38, .height = 36};
  EXPECT_EQ(count_differing(frame.view().crop(vacated), pixel_of(wall_colour), 3), 0);
}

TEST(Outline, TheDarkRimOfASharpenedSubjectGoesWithIt) {
  constexpr Rect card{.x = 30, .y = 20, .width = 50, .height = 56};
  expect_a_clean_wall_behind(photograph(stage_size, [&](int x, int y) {
    if (card.contains(x, y)) return Spot{card_colour, card_depth};
    return Spot{grown(card, 1).contains(x, y) ? wall_colour - 25.0f : wall_colour, wall_depth};
  }));
}

TEST(Outline, TheFaintTipsOfFurGoWithIt) {
  expect_a_clean_wall_behind(soft_subject(0, [](int x, int y) {
    const float outside_px = glm::length(vec2(x - 56, y - 48)) - 24;
    return std::min(1.0f, std::exp(-outside_px / 2)) * (outside_px < 7 ? 1.0f : 0.0f);
  }));
}

}  // namespace
}  // namespace oriel::test
