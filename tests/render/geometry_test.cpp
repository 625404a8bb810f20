#include <gtest/gtest.h>

#include <glm/trigonometric.hpp>
#include <iostream>
#include <numbers>

#include "core/formatted.hpp"
#include "render/each_backend.hpp"
#include "support/scenes.hpp"

namespace oriel::test {
namespace {

/// A card off the centre, so that a forward move carries it outwards.
struct CardScene {
  static constexpr Size size{.width = 128, .height = 96};
  static constexpr Rect card{.x = 50, .y = 26, .width = 44, .height = 36};
  static constexpr vec2 first_corner{card.x - 0.5f, card.y - 0.5f};
  static constexpr vec2 last_corner{card.x + card.width - 0.5f, card.y + card.height - 0.5f};

  explicit CardScene(Backend backend) : renderer(renderer_on(backend, scene)) {}

  Still still = card_before_wall(size, card);
  LayeredImage scene = prepared(still, {.shift_px_m = 30, .margins = {32, 32, 32, 32}});
  std::unique_ptr<ImageRenderer> renderer;
};

/// How far the card reaches from the centre of the pixel `from`, as the area that it covers.
float card_reach(const Image<Rgba8>& frame, glm::ivec2 from, glm::ivec2 step) {
  float reach = 0.5f;
  for (glm::ivec2 at = from + step; frame.size().contains(at.x, at.y); at += step)
    reach += card_share(frame(at.x, at.y));
  return reach;
}

/// The farthest that any of the card's four edges is from the box between two corners.
float edge_error_px(const Image<Rgba8>& frame, vec2 first, vec2 last) {
  const glm::ivec2 middle((first + last) / 2.0f);
  const vec2 before(card_reach(frame, middle, {-1, 0}), card_reach(frame, middle, {0, -1}));
  const vec2 after(card_reach(frame, middle, {1, 0}), card_reach(frame, middle, {0, 1}));
  const vec2 error = glm::max(glm::abs(vec2(middle) - before - first), glm::abs(vec2(middle) + after - last));
  return std::max(error.x, error.y);
}

float sideways_error_px(const CardScene& stage, vec2 eye_m, float inverse_focus) {
  const vec2 moved = -focal_px * vec2(eye_m.x, -eye_m.y) * (card_depth - inverse_focus);
  const View view = stage.still.view(vec3(eye_m, 0), inverse_focus);
  return edge_error_px(frame_of(*stage.renderer, view, CardScene::size), CardScene::first_corner + moved,
                       CardScene::last_corner + moved);
}

TEST_P(Picture, TheZeroViewOfAGrainyCardIsThePhoto) {
  Dice dice(6);
  const Still still = photograph({.width = 83, .height = 61}, [&](int x, int y) {
    const Spot spot = glm::length(vec2(x - 45, y - 28)) < 19 ? Spot{card_colour, card_depth}
                                                             : Spot{wall_colour, wall_depth};
    return Spot{spot.colour + dice(-25, 25), spot.inverse_depth};
  });
  const LayeredImage scene = prepared(still, {.shift_px_m = 30, .margins = {3, 9, 0, 5}});
  ASSERT_GT(scene.layer_count(), 1);
  // Colour and alpha are each rounded once when an outline is taken apart.
  EXPECT_EQ(count_differing(frame_of(*renderer_on(GetParam(), scene), still.view({}, 0.3f), still.size()),
                            still.colour, 2),
            0);
}

TEST_P(Picture, ACardMovesByTheParallaxFormula) {
  const CardScene stage(GetParam());
  for (const float inverse_focus : {0.0f, wall_depth, 0.3f, card_depth, 0.8f}) {
    for (const vec2 eye_m :
         {vec2(0.113f, 0), vec2(-0.087f, 0), vec2(0, 0.094f), vec2(0, -0.121f), vec2(0.073f, -0.058f)})
      EXPECT_LE(sideways_error_px(stage, eye_m, inverse_focus), 0.05f)
          << eye_m.x << "," << eye_m.y << " focus " << inverse_focus;
  }
}

TEST_P(Picture, AnEdgeFollowsTheEyeSmoothlyBetweenPixels) {
  const CardScene stage(GetParam());
  float worst_px = 0;
  for (const vec2 direction : {vec2(1, 0), vec2(0, -1), vec2(-0.8f, 0.6f)}) {
    for (const float start_px : {0.0f, 7.0f}) {
      for (int step = 0; step <= 20; ++step) {
        const vec3 eye_m = eye_for_slide(direction * (start_px + 0.055f * static_cast<float>(step)));
        worst_px = std::max(worst_px, sideways_error_px(stage, vec2(eye_m), 0));
      }
    }
  }
  std::cout << formatted("Worst edge error: {:.4f} px", worst_px) << '\n';
  EXPECT_LE(worst_px, 0.05f);
}

TEST_P(Picture, ACardGrowsAsTheEyeNearsIt) {
  const CardScene stage(GetParam());
  const vec2 centre = stage.still.view({}).lens.centre_px;
  for (const float inverse_focus : {0.0f, wall_depth, card_depth}) {
    for (const float forward_m : {0.3f, 0.11f, -0.25f}) {
      // Size goes as one over distance, and the lens makes up for that at the focus plane.
      const float growth = (1 - forward_m * inverse_focus) / (1 - forward_m * card_depth);
      const View view = stage.still.view({0, 0, -forward_m}, inverse_focus);
      // Pixels that are not the size of texels sample an edge's area less exactly.
      EXPECT_LE(edge_error_px(frame_of(*stage.renderer, view, CardScene::size),
                              centre + (CardScene::first_corner - centre) * growth,
                              centre + (CardScene::last_corner - centre) * growth),
                0.15f)
          << forward_m << " focus " << inverse_focus;
    }
  }
}

TEST_P(Picture, TheSceneTurnsAgainstTheLook) {
  // A soft dot 20 px right of the centre, whose centroid can be found at any angle.
  constexpr Size size{.width = 81, .height = 61};
  const Still still = photograph(size, [](int x, int y) {
    const vec2 off(x - 60, y - 30);
    return Spot{vec3(250 * std::exp(-glm::dot(off, off) / 8)), wall_depth};
  });
  const LayeredImage scene = prepared(still, {});
  const auto renderer = renderer_on(GetParam(), scene);
  const auto error_px = [&](Look look, vec2 from_centre) {
    View view = still.view({});
    view.look = look;
    const Image<Rgba8> frame = frame_of(*renderer, view, size);
    vec3 moments(0);
    for (int y = 0; y < size.height; ++y)
      for (int x = 0; x < size.width; ++x) moments += vec3(x, y, 1) * static_cast<float>(frame(x, y).r);
    return glm::distance(vec2(moments) / moments.z, view.lens.centre_px + from_centre);
  };
  const float angle = glm::radians(4.0f);
  EXPECT_LE(error_px({.yaw_deg = 4}, {focal_px * std::tan(std::atan(20 / focal_px) - angle), 0}), 0.05f);
  EXPECT_LE(error_px({.pitch_deg = 4}, {20 / std::cos(angle), focal_px * std::tan(angle)}), 0.05f);
  EXPECT_LE(error_px({.roll_deg = 90}, {0, -20}), 0.05f);
}

TEST_P(Picture, SharpnessDoesNotPulseBetweenWholeAndHalfPixels) {
  // Bands of stripes, down to a period at which bilinear sampling loses 29% and Catmull-Rom 12%.
  static constexpr std::array periods_px{4, 6, 8, 12};
  constexpr int band_px = 8;
  constexpr float amplitude = 90;
  const Still still = photograph({.width = 64, .height = 4 * band_px}, [](int x, int y) {
    const float cycles = static_cast<float>(x) / static_cast<float>(periods_px[y / band_px]);
    return Spot{vec3(128 + amplitude * std::sin(2 * std::numbers::pi_v<float> * cycles)), card_depth};
  });
  const LayeredImage scene = prepared(still, {});
  const auto renderer = renderer_on(GetParam(), scene);
  for (const float shift_px : {0.0f, 0.25f, 0.5f, 0.75f, 1.0f}) {
    const Image<Rgba8> frame =
        frame_of(*renderer, still.view({shift_px / (focal_px * card_depth), 0, 0}), still.size());
    for (int band = 0; band < std::ssize(periods_px); ++band) {
      constexpr int whole_periods_px = 48;
      float energy = 0;
      for (const Rgba8 pixel : std::span(&frame(8, band * band_px + band_px / 2), whole_periods_px))
        energy += static_cast<float>((pixel.r - 128) * (pixel.r - 128));
      EXPECT_NEAR(std::sqrt(2 * energy / whole_periods_px) / amplitude, 1, 0.06)
          << "period " << periods_px[band] << ", shift " << shift_px;
    }
  }
}

}  // namespace
}  // namespace oriel::test
