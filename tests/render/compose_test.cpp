#include "render/compose.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstring>
#include <deque>
#include <future>
#include <set>

#include "core/yuv420.hpp"
#include "render/each_backend.hpp"
#include "render/yuv_readback.hpp"
#include "support/scenes.hpp"

namespace oriel::test {
namespace {

constexpr Rgba8 pure_red{255, 0, 0, 255};
constexpr Rgba8 pure_blue{0, 0, 255, 255};

Rgba8 grey_pixel(int level) { return pixel_of(vec3(static_cast<float>(level))); }

/// Views in which `colour(side, x, y)` paints each pixel, and depth rises by 1 with each row.
DrawView painting(const std::function<Rgba8(float side, int x, int y)>& colour) {
  return [=](float side, float /*frames*/, const RenderTarget& target) {
    return draw_on_host(target, [&](HostPixels pixels) {
      for (int y = 0; y < pixels.height(); ++y) {
        for (int x = 0; x < pixels.width(); ++x) {
          pixels.colour(x, y) = colour(side, x, y);
          if (pixels.has_depth()) pixels.inverse_depth(x, y) = static_cast<float>(y);
        }
      }
    });
  };
}

Image<Rgba8> composed(Backend backend, const Layout& layout, const DrawView& draw,
                      const FrameSettings& settings = {}) {
  Image<Rgba8> frame(layout.frame, Rgba8{});
  or_throw(compose(context_of(backend), layout, settings, draw, frame));
  return frame;
}

TEST_P(Picture, SqueezingIsInLinearLightAndKeepsEveryFlatGrey) {
  const Layout half = pair_layout(Arrangement::half_side_by_side, {8, 256});
  const auto stripes = painting([](float, int x, int) { return grey_pixel(x % 2 * 255); });
  EXPECT_EQ(count_differing(composed(GetParam(), half, stripes), grey_pixel(188)), 0);
  const Image<Rgba8> ramp =
      composed(GetParam(), half, painting([](float, int, int y) { return grey_pixel(y); }));
  for (int y = 0; y < 256; ++y) ASSERT_EQ(ramp(5, y), grey_pixel(y));
}

TEST_P(Picture, AnAnaglyphGivesRedToTheLeftEyeAndMixesInLinearLight) {
  const auto merged = [&](int left, int right) {
    return composed(GetParam(), pair_layout(Arrangement::anaglyph, {1, 1}),
                    painting([&](float side, int, int) { return grey_pixel(side < 0 ? left : right); }))[0];
  };
  EXPECT_EQ(merged(255, 0), pure_red);
  EXPECT_EQ(merged(0, 255), (Rgba8{0, 255, 255, 255}));
  EXPECT_EQ(merged(120, 120), grey_pixel(120));
  EXPECT_EQ(merged(128, 255).r, 117);  // 1.05 * 0.2159 - 0.05 of white's light.
}

TEST_P(Picture, APictureIsContainedOnItsOwnDimmedColoursOrOnOne) {
  const auto halves = painting([](float, int, int y) { return y < 10 ? pure_red : pure_blue; });
  LayoutOptions options{.contain = true};
  const Image<Rgba8> blurred =
      composed(GetParam(), *plan_layout(options, Size{40, 80}, {400, 200}, false), halves);
  EXPECT_EQ(blurred(0, 30), pure_red);
  EXPECT_EQ(blurred(39, 49), pure_blue);
  EXPECT_EQ(blurred(0, 0), (Rgba8{188, 0, 0, 255}));
  EXPECT_EQ(blurred(39, 79), (Rgba8{0, 0, 188, 255}));

  options.ground = {1, 2, 3, 255};
  const Image<Rgba8> plain =
      composed(GetParam(), *plan_layout(options, Size{40, 80}, {400, 200}, false), halves);
  EXPECT_EQ(std::ranges::count(plain.pixels(), *options.ground), 40 * 60);
}

TEST_P(Picture, DepthLiesBesideColourAtFullOrHalfWidthAndTakesNoGrade) {
  for (const auto& [arrangement, width] :
       {std::pair(Arrangement::colour_and_depth, 16), {Arrangement::half_colour_and_depth, 8}}) {
    const Image<Rgba8> frame = composed(
        GetParam(), pair_layout(arrangement, {8, 300}), painting([](float, int, int) { return pure_red; }),
        {.effects = {.exposure_stops = -1}, .depth = {.farthest = 20, .nearest = 275}});
    ASSERT_EQ(frame.width(), width);
    EXPECT_LE(difference(frame(width / 2 - 1, 0), Rgba8{188, 0, 0, 255}), 1);
    for (int y = 0; y < 300; ++y) ASSERT_EQ(frame(width / 2, y), grey_pixel(std::clamp(y - 20, 0, 255)));
  }
}

TEST_P(Picture, AFrameWithDepthGetsItThroughEffectsAndLayout) {
  const Layout layout = pair_layout(Arrangement::half_over_under, {6, 8});
  Image<Rgba8> colour(layout.frame);
  Image<float> depth(layout.frame, -1);
  or_throw(compose(context_of(GetParam()), layout, {.effects = {.vignette = 1, .supersample = 2}},
                   painting([](float, int, int) { return pure_red; }), {colour, depth}));
  for (int y = 0; y < 8; ++y) EXPECT_EQ(depth(5, y), static_cast<float>(y % 4 * 2 + 1));
}

TEST_P(Picture, SixteenBitsKeepTheLevelsThatADarkGradeMerges) {
  const Layout layout = pair_layout(Arrangement::half_side_by_side, {4, 256});
  const RenderTarget frame = RenderContext().make_target(layout.frame, {.precision = Precision::unorm16});
  or_throw(compose(context_of(GetParam()), layout, {.effects = {.exposure_stops = -4}},
                   painting([](float, int, int y) { return grey_pixel(y); }), frame));
  for (int y = 1; y < 256; ++y)
    ASSERT_GT(frame.colour<Rgba16>()(3, y).g, frame.colour<Rgba16>()(3, y - 1).g) << y;
  EXPECT_NEAR(frame.colour<Rgba16>()(3, 255).g, 18'173, 3);  // 1.055 * (1 / 16) ^ (1 / 2.4) - 0.055
}

TEST_P(Picture, BlurCrossesTheSeamOnlyOfAWholeSphere) {
  const auto last_columns = painting([](float, int x, int) { return grey_pixel(x >= 180 ? 255 : 0); });
  const auto first_column = [&](bool wraps) {
    return composed(GetParam(), pair_layout(Arrangement::single, {200, 20}), last_columns,
                    {.effects = {.defocus = 5}, .depth = {100, 200}, .inverse_focus = 200, .wraps = wraps})(
        0, 10);
  };
  EXPECT_EQ(first_column(false).g, 0);
  EXPECT_NEAR(first_column(true).g, 184, 6);  // Just under half the light.
}

TEST(Compose, WithNoEffectTheCpuDrawsInPlace) {
  Image<Rgba8> frame({16, 8});
  const Rgba8* drawn_into = nullptr;
  const auto draw = [&](float, float, const RenderTarget& target) {
    drawn_into = target.colour().row(0);
    return Result<>();
  };
  or_throw(compose({}, pair_layout(Arrangement::single, frame.size()),
                   {.effects = {.sharp_at_m = 2, .motion_blur = 1}}, draw, frame));
  EXPECT_EQ(drawn_into, frame.row(0));
}

TEST(Compose, EveryLayoutStaysOnTheGpuAndMatchesTheCpu) {
  using enum Arrangement;
  const DrawView grain = painting(
      [](float side, int x, int y) { return pixel_of(vec3(x * 37 % 256, y * 11 % 256, 128 + 200 * side)); });
  const DrawView on_gpu = [&](float side, float frames, const RenderTarget& target) {
    EXPECT_TRUE(target.on_gpu());
    return grain(side, frames, target);
  };
  const FrameSettings settings{
      .effects = {.fog = 0.5f, .distortion = 0.1f}, .shutter_samples = 2, .depth = {0, 30}};
  for (const Arrangement arrangement :
       {single, cross_eye, half_over_under, anaglyph, half_colour_and_depth, quilt}) {
    const LayoutOptions options{
        .arrangement = arrangement, .quilt = {.grid = {3, 2}, .aspect = 2.0f}, .contain = true};
    const Layout layout = *plan_layout(options, Size{53, 41}, {90, 160}, false);
    EXPECT_EQ(count_differing(composed(Backend::gpu, layout, on_gpu, settings),
                              composed(Backend::cpu, layout, grain, settings), 3),
              0)
        << static_cast<int>(arrangement);
  }
}

TEST_P(Picture, ThreadsThatShareAContextEachGetTheirOwnFrames) {
  const RenderContext context = context_of(GetParam());
  const auto wrong_pixels = [&](int level) {
    const Layout layout = pair_layout(Arrangement::half_side_by_side, {16, 8});
    Image<Rgba8> frame(layout.frame);
    int wrong = 0;
    for (int i = level; i < level + 20; ++i) {
      const auto grey = painting([=](float, int, int) { return grey_pixel(i); });
      or_throw(compose(context, layout, {.shutter_samples = 2}, grey, frame));
      wrong += count_differing(frame, grey_pixel(i));
    }
    return wrong;
  };
  std::array others{std::async(std::launch::async, wrong_pixels, 100),
                    std::async(std::launch::async, wrong_pixels, 200)};
  EXPECT_EQ(wrong_pixels(0) + others[0].get() + others[1].get(), 0);
}

TEST_P(Picture, AnEditOfACropLeavesTheRestAlone) {
  const RenderTarget target = context_of(GetParam()).make_target({70, 9});
  or_throw(painting([](float, int x, int) { return grey_pixel(x); })(0, 0, target));
  or_throw(edit_on_host(target.crop({65, 3, 2, 2}), [](HostPixels pixels) { pixels.colour(1, 1).r = 0; }));
  Image<Rgba8> frame(target.size());
  or_throw(copy(target, frame));
  EXPECT_EQ(frame(66, 4), (Rgba8{0, 66, 66, 255}));
  EXPECT_EQ(count_differing(frame, generated(frame.size(), [](int x, int) { return grey_pixel(x); })), 1);
}

TEST(RenderTarget, ALargeOneComesBackWhole) {
  constexpr Size size{.width = 2001, .height = 2003};
  Image<Rgba8> sent(size);
  for (int y = 0; y < size.height; ++y) std::fill_n(sent.row(y), size.width, grey_pixel(y % 251));
  const RenderTarget target = the_gpu().make_target(size);
  Image<Rgba8> received(size, {});
  or_throw(copy(sent, target));
  or_throw(copy(target, received));
  EXPECT_EQ(std::memcmp(sent.row(0), received.row(0), sent.pixels().size_bytes()), 0);
}

TEST_P(Picture, MemoryIsReusedOnlyOnceItIsLetGo) {
  const RenderContext context = context_of(GetParam());
  const RenderTarget held = context.make_target({33, 77});
  std::set<void*> seen;
  for (int i = 0; i < 5; ++i) seen.insert(context.make_target(held.size()).buffer());
  EXPECT_EQ(seen.size(), 1);
  EXPECT_FALSE(seen.contains(held.buffer()));
}

TEST(YuvReadback, GivesTheCpusBytesWithSeveralFramesUnderWay) {
  EXPECT_FALSE(YuvReadback::suits(the_gpu().make_target({75, 52})));
  EXPECT_FALSE(YuvReadback::suits(RenderContext().make_target({74, 52})));
  for (const Size size : {Size{74, 52}, Size{64, 2}, Size{2, 6}}) {
    std::deque<std::pair<Image<Rgba8>, YuvReadback>> frames;
    for (unsigned seed = 0; seed < 4; ++seed) {
      Image<Rgba8> colour = clutter(size, seed).colour;
      const RenderTarget target = the_gpu().make_target(size);
      or_throw(copy(colour, target));
      frames.emplace_back(std::move(colour), or_throw(YuvReadback::start(target)));
    }
    frames.pop_back();  // One that is given up must not spoil the others, or the next size.
    const Size half{.width = size.width / 2, .height = size.height / 2};
    for (auto& [colour, readback] : frames) {
      std::array wanted{Image<std::uint8_t>(size), Image<std::uint8_t>(half), Image<std::uint8_t>(half)};
      for (int i = 0; i < half.area(); ++i)
        bt709::convert_block(colour, {wanted[0], wanted[1], wanted[2]}, i % half.width * 2,
                             i / half.width * 2);
      const Result<> used = readback.finish([&](const Yuv420Frame& got) -> Result<> {
        for (int plane = 0; const auto& levels : {got.y, got.cb, got.cr})
          EXPECT_TRUE(std::ranges::equal(Image<std::uint8_t>(levels).pixels(), wanted.at(plane++).pixels()));
        return fail(Errc::cancelled, "seen");
      });
      ASSERT_FALSE(used);
      EXPECT_EQ(used.error().message, "seen");
    }
  }
}

}  // namespace
}  // namespace oriel::test
