#include <gtest/gtest.h>

#include "prepare/reduce.hpp"
#include "prepare/slide.hpp"

// Poles whose depth is a third of the photo's size, and blurred.

namespace oriel::test {
namespace {

constexpr Size yard{.width = 360, .height = 300};
constexpr int slide_px = 16;

/// A pole that leans a little, with a wide card beside it that sets the range of depth.
Still pole_and_card(int width_px, int moved_px) {
  return photograph(yard, [&](int x, int y) {
    const int across = x - moved_px - 100 - y / 9;
    const bool is_near =
        (across >= 0 && across < width_px && y >= 30) || (x - moved_px >= 240 && x - moved_px < 320);
    return is_near ? Spot{card_colour, card_depth} : Spot{wall_colour, wall_depth};
  });
}

Still with_soft_depth(Still still) {
  still.inverse_depth = averaged_down(still.inverse_depth, reduced_by(yard, 3));
  still.inverse_depth = generated(still.inverse_depth.size(), [&](int x, int y) {
    const auto row = [&](int j) {
      const auto read = [&](int i) {
        return at(still.inverse_depth, clamped(still.inverse_depth.size(), {x + i, y + j}));
      };
      return (read(-1) + 2 * read(0) + read(1)) / 4;
    };
    return (row(-1) + 2 * row(0) + row(1)) / 4;
  });
  return still;
}

/// The most that the middle of the pole is out of place on any row, and that it is too wide or too narrow.
vec2 worst_errors_px(const Image<Rgba8>& frame, const Image<Rgba8>& truth) {
  vec2 worst(0);
  for (int y = 40; y < yard.height - 5; ++y) {
    const auto place_and_width = [&](const Image<Rgba8>& picture) {
      vec2 sum(0, 1e-6f);
      for (int x = 60; x < 200; ++x) sum += std::max(0.0f, card_share(picture(x, y))) * vec2(x, 1);
      return vec2(sum.x / sum.y, sum.y);
    };
    worst = glm::max(worst, glm::abs(place_and_width(frame) - place_and_width(truth)));
  }
  return worst;
}

TEST(Thin, APoleThatBlurHasLoweredKeepsUpAndStaysStraight) {
  for (const int width_px : {3, 5}) {
    const Image<Rgba8> frame = after_slide(with_soft_depth(pole_and_card(width_px, 0)), {slide_px, 0});
    // At the height that the map gives it, the thinner one would lag by 9 px.
    const vec2 errors_px = worst_errors_px(frame, pole_and_card(width_px, slide_px).colour);
    EXPECT_LE(errors_px.x, 1.5f) << width_px;
    EXPECT_LE(errors_px.y, 1) << width_px;
  }
}

TEST(Thin, APoleThatTheDepthOnlyHalfSeesStaysWhole) {
  constexpr int width_px = 6;
  Still still = pole_and_card(width_px, 0);
  for (int y = 0; y < yard.height / 2; ++y) std::fill_n(still.inverse_depth.row(y), 200, wall_depth);
  const Image<Rgba8> frame = after_slide(with_soft_depth(std::move(still)), {slide_px, 0});
  const vec2 errors_px = worst_errors_px(frame, pole_and_card(width_px, slide_px).colour);
  EXPECT_LE(errors_px.x, 1.5f);
  EXPECT_LE(errors_px.y, 1);
}

TEST(Thin, OneLegIsNotPulledOutOfALatticeThatTheDepthMisses) {
  constexpr int width_px = 6;
  constexpr int seen_from_y = 200;
  Still still = pole_and_card(width_px, 0);
  for (int y = 0; y < seen_from_y; ++y) {
    std::fill_n(still.inverse_depth.row(y), 200, wall_depth);
    if (y >= 30 && y % 12 < 2) std::fill_n(&still.colour(100 + y / 9, y), 40, pixel_of(card_colour));
  }
  const Rect lattice{.x = 60, .width = 140, .height = seen_from_y - 40};
  const Image<Rgba8> photo = still.colour.clone();
  const Image<Rgba8> frame = after_slide(with_soft_depth(std::move(still)), {slide_px, 0});
  EXPECT_EQ(count_differing(frame.view().crop(lattice), photo.view().crop(lattice), 3), 0);
}

}  // namespace
}  // namespace oriel::test
