#include <gtest/gtest.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <atomic>

#include "prepare/slide.hpp"

namespace oriel::test {
namespace {

TEST(Layers, AHiddenSlopeContinues) {
  constexpr float shift_px_m = 40;
  constexpr Rect card{.x = 40, .y = 24, .width = 48, .height = 48};
  const auto ground = [](int x, int y) { return wall_depth + glm::dot(vec2(x, y), vec2(0.0015f, 0.002f)); };
  const Still still = photograph(stage_size, [&](int x, int y) {
    return card.contains(x, y) ? Spot{card_colour, 0.8f} : Spot{wall_colour, ground(x, y)};
  });
  const LayeredImage scene = prepared(still, {.shift_px_m = shift_px_m});

  // Carried on level for these 12 px, the ground would be out by 0.7 to 1 px of parallax.
  float worst_px = 0;
  for (int y = card.y; y < card.y + card.height; ++y) {
    for (int x = card.x; x < card.x + card.width; ++x) {
      if (!grown(card, -12).contains(x, y))
        worst_px = std::max(worst_px, shift_px_m * std::abs(deepest_at(scene, still, x, y) - ground(x, y)));
    }
  }
  EXPECT_LE(worst_px, 0.25f);
}

/// A bar that passes between the wall and a card, after the card has moved by `px`.
Still bar_behind_card(glm::ivec2 px) {
  const Rect bar = moved({.x = 14, .y = 36, .width = 100, .height = 24}, px / 2);
  const Rect card = moved({.x = 48, .y = 18, .width = 32, .height = 60}, px);
  return photograph(stage_size, [&](int x, int y) {
    if (card.contains(x, y)) return Spot{card_colour, card_depth};
    if (bar.contains(x, y)) return Spot{{60, 210, 70}, (wall_depth + card_depth) / 2};
    return Spot{wall_colour, wall_depth};
  });
}

TEST(Layers, WhereThreeSurfacesOverlapTheRightOneIsRevealed) {
  for (const glm::ivec2 px :
       {glm::ivec2(14, 0), glm::ivec2(-14, 0), glm::ivec2(12, 12), glm::ivec2(-10, -14)}) {
    const Image<Rgba8> frame = after_slide(bar_behind_card({0, 0}), px);
    const Still truth = bar_behind_card(px);
    // Nobody knows just where a hidden outline runs, so pixels within 2 px of one are not judged.
    int wrong = 0;
    for (int y = 2; y < stage_size.height - 2; ++y) {
      for (int x = 2; x < stage_size.width - 2; ++x) {
        const Rect around = grown({.x = x, .y = y, .width = 1, .height = 1}, 2);
        if (difference(frame(x, y), truth.colour(x, y)) > 16 &&
            count_differing(truth.colour.view().crop(around), truth.colour(x, y)) == 0)
          ++wrong;
      }
    }
    EXPECT_EQ(wrong, 0) << px.x << "," << px.y;
  }
}

/// A ridge that climbs behind a card, after the card has moved by `px`.
Still ridge_behind_card(int px) {
  const Rect card{.x = 96 + px, .y = 10, .width = 130, .height = 170};
  return photograph({.width = 256, .height = 192}, [&](int x, int y) {
    if (card.contains(x, y)) return Spot{card_colour, card_depth};
    const bool on_ridge =
        static_cast<float>(y) > 170 - 0.7f * (static_cast<float>(x) - static_cast<float>(px) / 4);
    return on_ridge ? Spot{{60, 210, 70}, glm::mix(wall_depth, card_depth, 0.25f)}
                    : Spot{wall_colour, wall_depth};
  });
}

TEST(Layers, AHiddenOutlineGoesStraightOn) {
  constexpr int slide_px = 32;
  const Image<Rgba8> frame = after_slide(ridge_behind_card(0), {slide_px, 0});
  const Still truth = ridge_behind_card(slide_px);
  // Turned square to the card, the ridge would leave a notch of 200 px.
  const Rect revealed{.x = 98, .y = 40, .width = slide_px - 4, .height = 110};
  EXPECT_LE(count_differing(frame.view().crop(revealed), truth.colour.view().crop(revealed), 60), 40);
}

TEST(Layers, StripesAndNoiseAsDepthAreNoOutlines) {
  constexpr Size size{.width = 800, .height = 600};
  Dice dice(1);
  const auto stripes = [](int x, int) { return Spot{wall_colour, x % 2 == 0 ? wall_depth : card_depth}; };
  EXPECT_EQ(prepared(photograph(size, stripes), budget_for_slide(20)).layer_count(), 1);
  const Still noise =
      photograph(size, [&](int, int) { return Spot{wall_colour, dice(wall_depth, card_depth)}; });
  const LayeredImage scene = prepared(noise, budget_for_slide(20));
  EXPECT_LT(scene.depth.nearest, glm::mix(wall_depth, card_depth, 0.9f));
}

TEST(Layers, WhatCannotFitIsRefusedBeforeAnyWork) {
  EXPECT_TRUE(check_preparable({.width = 4000, .height = 3000}, {}));
  const Result<> refused = check_preparable({.width = 20'000, .height = 15'000}, {});
  ASSERT_FALSE(refused);
  EXPECT_EQ(refused.error().code, Errc::too_large);
}

TEST(Layers, AreTheSameForAnyNumberOfThreads) {
  const Still still = clutter({.width = 200, .height = 140}, 7);
  const auto with_threads = [&](int count) {
    const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, count);
    return tbb::task_arena(count).execute(
        [&] { return prepared(still, {.shift_px_m = 40, .margins = {9, 9, 9, 9}}); });
  };
  const LayeredImage alone = with_threads(1);
  for (const int count : {2, 7}) {
    const LayeredImage shared = with_threads(count);
    EXPECT_TRUE(std::ranges::equal(shared.colour.pixels(), alone.colour.pixels())) << count;
    EXPECT_TRUE(std::ranges::equal(shared.nearness.pixels(), alone.nearness.pixels())) << count;
  }
}

TEST(Layers, AnyShapeAndAnyDepthGiveAPictureWithNoGaps) {
  constexpr std::array sides{1, 1, 2, 3, 17, 40};
  constexpr std::array fills{Fill::patches, Fill::smooth};
  for (unsigned seed = 0; seed < 216; ++seed) {
    Dice dice(seed);
    const auto below = [&](int count) { return static_cast<int>(dice(0, static_cast<float>(count))); };
    const Size size{.width = sides[seed % 6], .height = sides[seed / 6 % 6]};
    const Size depth_size = seed / 36 % 2 == 0 ? size : Size{1 + below(50), 1 + below(50)};
    const float level = seed % 5 == 0 ? 0 : dice(0, 1);
    const auto depth_at = [&](int, int) {
      return std::array{level, dice(0, 1), std::round(dice(0, 1))}[seed / 72];
    };
    // Whatever is mixed from one colour is that colour, so a gap or an unset texel shows.
    const Rgba8 colour = pixel_of({dice(30, 225), dice(30, 225), dice(30, 225)});
    const Still still{.colour = Image<Rgba8>(size, colour), .inverse_depth = generated(depth_size, depth_at)};

    const float shift_px_m = seed % 7 == 0 ? 0 : dice(0, 12);
    const int margin = static_cast<int>(std::ceil(shift_px_m));
    const PrepareOptions options{.shift_px_m = shift_px_m,
                                 .margins = {margin, margin, margin + below(3), margin},
                                 .layer_limit = 1 + below(max_layers),
                                 .fill = fills[below(2)]};
    const LayeredImage scene = prepared(still, options);
    EXPECT_LE(scene.layer_count(), options.layer_limit) << seed;
    const View view = still.view(vec3(0.8f, -0.6f, 0) * shift_px_m / focal_px);
    EXPECT_EQ(count_differing(frame_of(scene, view, size), colour, 2), 0) << seed;
  }
}

TEST(Layers, NoiseInColourAndDepthStillLooksLikeThePhotoFromWhereItWasTaken) {
  for (unsigned seed = 0; seed < 6; ++seed) {
    Dice dice(seed);
    const Size size{.width = 48, .height = seed == 0 ? 1 : 31};
    const Still still = photograph(
        size, [&](int, int) { return Spot{{dice(0, 255), dice(0, 255), dice(0, 255)}, dice(0, 1)}; });
    const LayeredImage scene = prepared(still, {.shift_px_m = dice(2, 30)});
    EXPECT_EQ(count_differing(frame_of(scene, still.view({}), size), still.colour, 3), 0) << seed;
  }
}

TEST(Layers, PreparingStopsWheneverItIsCancelled) {
  const Still still = bar_behind_card({0, 0});
  std::atomic<int> polls = 0;
  const auto cancelled_after = [&](int patience) {
    polls = 0;
    return prepare(still.photo(), budget_for_slide(12), {.cancelled = [&] { return polls++ >= patience; }});
  };
  ASSERT_TRUE(cancelled_after(std::numeric_limits<int>::max()));
  const int all_polls = polls;
  for (const int patience : {0, all_polls / 2, all_polls - 1}) {
    const Result<LayeredImage> result = cancelled_after(patience);
    ASSERT_FALSE(result) << patience;
    EXPECT_EQ(result.error().code, Errc::cancelled);
  }
}

}  // namespace
}  // namespace oriel::test
