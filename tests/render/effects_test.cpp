#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <glm/gtc/color_space.hpp>

#include "render/compose.hpp"
#include "render/each_backend.hpp"
#include "render/effects/effects.hpp"
#include "render/effects/tiles.hpp"
#include "support/scenes.hpp"

namespace oriel::test {
namespace {

constexpr Size set_size{.width = 160, .height = 100};
constexpr Rect prop{.x = 60, .y = 30, .width = 40, .height = 40};

Image<Rgba8> exposed(Backend backend, const Still& still, const Effects& effects,
                     const std::vector<vec3>& eyes = {vec3(0)}) {
  const LayeredImage scene = prepared(still, {.shift_px_m = 30, .margins = {16, 16, 16, 16}});
  const auto renderer = renderer_on(backend, scene);
  auto eye_m = eyes.begin();
  const auto draw = [&](float /*side*/, float /*frames*/, const RenderTarget& target) {
    View view = still.view(*eye_m++, wall_depth);
    view.lens = resized(view.lens, still.size(), target.size());
    return renderer->draw(view, target);
  };
  Image<Rgba8> frame(still.size(), {});
  or_throw(compose(context_of(backend), pair_layout(Arrangement::single, still.size()),
                   {effects, static_cast<int>(eyes.size()), scene.depth, wall_depth}, draw, frame));
  return frame;
}

Still prop_before(const auto& wall_at, vec3 prop_colour = card_colour) {
  return photograph(set_size, [&](int x, int y) {
    return prop.contains(x, y) ? Spot{prop_colour, card_depth} : Spot{wall_at(x, y), wall_depth};
  });
}

vec3 linear(Rgba8 pixel) { return glm::convertSRGBToLinear(colour_of(pixel) / 255.0f); }

TEST_P(Picture, FlatGreyStaysThatGreyUnderEveryBlur) {
  for (const float grey : {1.0f, 77.0f, 128.0f, 254.0f}) {
    const Still still = prop_before([&](int, int) { return vec3(grey); }, vec3(grey));
    for (const float sharp_at_m : {2.0f, 4.0f, 10.0f}) {
      const Image<Rgba8> frame =
          exposed(GetParam(), still, {.defocus = 5, .sharp_at_m = sharp_at_m, .supersample = 2},
                  {eye_for_slide({-3, 0}), vec3(0), eye_for_slide({3, 1})});
      EXPECT_EQ(count_differing(frame, pixel_of(vec3(grey))), 0) << grey << " sharp at " << sharp_at_m;
    }
  }
}

TEST_P(Picture, ASharpSubjectNeitherTakesNorGivesAHalo) {
  // The wall's stripes differ only in blue, and the subject is the only red.
  const Still still = prop_before([](int x, int) { return vec3(0, 60, x / 2 % 2 * 255); }, {255, 60, 0});
  const Image<Rgba8> frame = exposed(GetParam(), still, {.defocus = 5, .sharp_at_m = 1 / card_depth});
  EXPECT_EQ(count_differing(frame.view().crop(prop), pixel_of({255, 60, 0}), 1), 0);
  int reddened = 0;
  for (int y = 0; y < set_size.height; ++y)
    for (int x = 0; x < set_size.width; ++x) reddened += !prop.contains(x, y) && frame(x, y).r > 2 ? 1 : 0;
  EXPECT_EQ(reddened, 0);
  // Half the light, which is level 188 and not 128.
  for (int x = 20; x < prop.x - 10; ++x) EXPECT_NEAR(frame(x, 50).b, 188, 8) << x;
}

TEST_P(Picture, ABlurredSubjectSpreadsEvenlyOverASharpWall) {
  const Still still = prop_before([](int, int) { return vec3(0); }, vec3(255));
  const Image<Rgba8> frame = exposed(GetParam(), still, {.defocus = 5, .sharp_at_m = 1 / wall_depth});
  constexpr int radius_px = 8;
  EXPECT_EQ(frame(prop.x - radius_px - 4, 50).g, 0);
  EXPECT_EQ(frame(prop.x + radius_px + 4, 50).g, 255);
  EXPECT_NEAR(linear(frame(prop.x, 50)).g, 0.5, 0.1);
  for (int x = prop.x - radius_px; x < prop.x + radius_px; ++x)
    EXPECT_NEAR(linear(frame(x + 1, 50)).g - linear(frame(x, 50)).g, 0.07, 0.07) << x;
}

TEST_P(Picture, MotionBlurAveragesLight) {
  const Still still = prop_before([](int, int) { return vec3(0); }, vec3(255));
  const Image<Rgba8> frame = exposed(GetParam(), still, {}, {vec3(0), eye_for_slide({10, 0})});
  for (const auto& [x, level] : {std::pair(55, 0), {65, 188}, {85, 255}, {105, 188}, {115, 0}})
    EXPECT_NEAR(frame(x, 50).g, level, 1) << x;
}

TEST_P(Picture, FogHidesTheFarAndSparesTheNear) {
  const Rgba8 fog = pixel_of({10, 200, 30});
  const Image<Rgba8> frame =
      exposed(GetParam(), card_before_wall(set_size, prop), {.fog = 1, .fog_colour = fog});
  EXPECT_LE(difference(frame(20, 50), fog), 1);
  EXPECT_LE(difference(frame(80, 50), pixel_of(card_colour)), 1);
}

TEST_P(Picture, TheGradeAndTheVignetteActOnLight) {
  const Still still = card_before_wall(set_size, prop);
  const auto with = [&](const Effects& effects, int x = 80, int y = 50) {
    return linear(exposed(GetParam(), still, effects)(x, y));
  };
  const vec3 card = linear(pixel_of(card_colour));
  EXPECT_LE(glm::distance(with({.exposure_stops = -1}), card / 2.0f), 0.005f);
  EXPECT_LE(glm::distance(with({.saturation = 0}), vec3(glm::dot(card, luminance_weights))), 0.005f);
  EXPECT_GT(with({.warmth = 0.3f}).r, 1.05f * card.r);
  EXPECT_LT(with({.warmth = 0.3f}).b, 0.9f * card.b);
  EXPECT_GT(with({.contrast = 2}).r, 1.2f * card.r);
  EXPECT_LT(with({.contrast = 2}).b, 0.2f * card.b);
  EXPECT_LE(glm::distance(with({.vignette = 0.5f}), card), 0.005f);
  EXPECT_LE(glm::distance(with({.vignette = 0.5f}, 0, 0), linear(pixel_of(wall_colour)) / 4.0f), 0.005f);
}

TEST_P(Picture, ABarrelSwellsTheMiddleAndFringesPartItsColours) {
  const Still still = prop_before([](int, int) { return vec3(0); }, vec3(255));
  const Image<Rgba8> barrel = exposed(GetParam(), still, {.distortion = 0.5f});
  // The edge 20 px from the centre is seen where r (1 + 0.5 (r / 93.6)^2) / 1.5 = 20, at 28.7.
  EXPECT_EQ(barrel(80 + 26, 50).g, 255);
  EXPECT_EQ(barrel(80 + 31, 50).g, 0);
  const Rgba8 rim = exposed(GetParam(), still, {.fringes = 2})(100, 50);
  EXPECT_EQ(rim.r, 0);
  EXPECT_GT(rim.b, rim.g);
  EXPECT_GT(rim.g, 0);
}

TEST_P(Picture, DepthMovesWithTheCard) {
  const Still still = card_before_wall(set_size, prop);
  const LayeredImage scene = prepared(still, budget_for_slide(10));
  DeepFrame frame(set_size);
  or_throw(
      renderer_on(GetParam(), scene)->draw(still.view(eye_for_slide({10, 0}), wall_depth), frame.target()));
  const Image<float> truth =
      generated(set_size, [](int x, int y) { return prop.contains(x - 10, y) ? card_depth : wall_depth; });
  EXPECT_EQ(share_of_depth_differing(frame.inverse_depth, truth, 0.003f), 0);
}

TEST(Effects, TheShutterTakesAViewForEachPixelOfMovement) {
  const Still still = card_before_wall(set_size, prop);
  const auto count = [&](float motion_blur) {
    const auto view_at = [&](float frames) {
      return still.view(eye_for_slide({9.5f * frames, 0}), wall_depth);
    };
    return shutter_samples(view_at, {.motion_blur = motion_blur}, set_size, {wall_depth, card_depth});
  };
  EXPECT_EQ(count(0), 1);
  EXPECT_EQ(count(0.1f), 1);
  EXPECT_EQ(count(1), 10);
  EXPECT_EQ(count(16), max_shutter_samples);
}

TEST(Effects, EveryLevelComesBackFromLightOnEverySimdTarget) {
  constexpr Size size{.width = 64, .height = 256};
  Still still = photograph(size, [](int /*x*/, int y) { return Spot{vec3(y, 255 - y, y ^ 85), wall_depth}; });
  const EffectUniforms uniforms = effect_uniforms({}, {0, 1}, 0, 1, size, false);
  Pool memory;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    Image<Rgba8> frame(size, {});
    const auto drawn = [](int) { return Result<>(); };
    or_throw(effects_simd({uniforms, 1, drawn, RenderTarget(still.colour), RenderTarget(frame)}, memory));
    EXPECT_EQ(count_differing(frame, still.colour, 0), 0) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Effects, AnEvenBlurIsTheReferencesAlongWholeRows) {
  Dice dice(1);
  constexpr Size size{.width = 803, .height = 30};
  // Two stretches of even depth, each longer than the kernel keeps sums for, and a slope between them.
  Still still = photograph(size, [&](int x, int /*y*/) {
    return Spot{vec3(dice(0, 255), dice(0, 255), dice(0, 255)),
                std::clamp(static_cast<float>(x - 400) * 0.002f, 0.0f, 0.1f)};
  });
  const RenderContext host;
  const RenderTarget sample = host.make_target(size, {.depth = true});
  const auto draw = [&](int) { return copy({still.colour, still.inverse_depth}, sample); };
  for (const float defocus : {0.4f, 0.5f, 2.0f}) {
    const EffectUniforms uniforms =
        effect_uniforms({.defocus = defocus}, {0, 0.5f}, 0.5f, 1, size, defocus == 0.5f);
    Image<Rgba8> reference(size, {});
    Image<Rgba8> frame(size, {});
    Pool memory;
    or_throw(effects_reference({uniforms, 1, draw, sample, RenderTarget(reference)}));
    or_throw(effects_simd({uniforms, 1, draw, sample, RenderTarget(frame)}, memory));
    EXPECT_EQ(count_differing(frame, reference, 2), 0) << defocus;
  }
}

TEST(Effects, TheBlurHasNoSeamBetweenTiles) {
  for (const Size size : {Size{1621, 24}, Size{70, 701}}) {
    Still still = clutter(size, 1);
    const RenderContext host;
    const RenderTarget sample = host.make_target(size, {.depth = true});
    const auto draw = [&](int) { return copy({still.colour, still.inverse_depth}, sample); };
    for (const float blur_px : {4.0f, 16.0f, 36.0f}) {
      const float defocus = 100 * blur_px / static_cast<float>(std::max(size.width, size.height));
      const EffectUniforms uniforms = effect_uniforms({.defocus = defocus}, {0, 0.53f}, 0.1f, 2, size, false);
      ASSERT_GT(effect_tiles(size, blur_passes(uniforms), false).size(), 1);
      Image<Rgba8> reference(size, {});
      Image<Rgba8> frame(size, {});
      Pool memory;
      or_throw(effects_reference({uniforms, 2, draw, sample, RenderTarget(reference)}));
      or_throw(effects_simd({uniforms, 2, draw, sample, RenderTarget(frame)}, memory));
      EXPECT_EQ(count_differing(frame, reference, 3), 0) << size.width << " " << blur_px;
    }
  }
}

TEST(Effects, AllTogetherAgreeOnEverySimdTargetAndOnTheGpu) {
  for (unsigned seed = 0; seed < 6; ++seed) {
    Dice dice(seed);
    const Size size = std::array<Size, 3>{{{101, 67}, {1, 1}, {700, 9}}}[seed % 3];
    Effects effects{.supersample = 1 + static_cast<int>(seed / 3)};
    for (const EffectNumber& number : effect_numbers)
      if (!number.is_distance)
        effects.*number.value = glm::mix(effects.*number.value, dice(number.least, number.most), 0.3f);
    effects.defocus = dice(3, 5);
    Still still = clutter({size.width * effects.supersample, size.height * effects.supersample}, seed);
    const EffectUniforms uniforms =
        effect_uniforms(effects, {0, 0.53f}, dice(0, 0.53f), 2, size, seed % 2 == 1);
    const auto frame_from = [&](const RenderContext& context, const auto& apply) {
      const RenderTarget sample = context.make_target(still.size(), {.depth = true});
      const RenderTarget output = context.make_target(size);
      const auto draw = [&](int) { return copy({still.colour, still.inverse_depth}, sample); };
      or_throw(apply(EffectPass{uniforms, 2, draw, sample, output}));
      Image<Rgba8> frame(size, {});
      or_throw(copy(output, frame));
      return frame;
    };
    const Image<Rgba8> reference = frame_from({}, effects_reference);
    const auto allowed = size.area() / 1000;
    EXPECT_LE(count_differing(frame_from(the_gpu(), effects_gpu), reference, 3), allowed) << seed;
    Pool memory;
    const auto simd = [&](const EffectPass& pass) { return effects_simd(pass, memory); };
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      EXPECT_LE(count_differing(frame_from({}, simd), reference, 3), allowed)
          << seed << " " << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

}  // namespace
}  // namespace oriel::test
