#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "prepare/deepen.hpp"
#include "render/compose.hpp"
#include "render/each_backend.hpp"
#include "render/effects/effects.hpp"
#include "render/march/march.hpp"
#include "render/splat/splat.hpp"
#include "render/transfer.hpp"
#include "render/warp/warp.hpp"
#include "support/scenes.hpp"

namespace oriel::test {
namespace {

constexpr std::array drawn_spaces{ColourSpace::srgb, ColourSpace::p3, ColourSpace::pq, ColourSpace::hlg};

LayeredImage deep_scene(const Still& shape, const Image<Rgba16>& deep, const PixelFormat& format) {
  const Still still{narrowed(deep), shape.inverse_depth.clone()};
  LayeredImage scene = prepared(still, {.shift_px_m = 60, .margins = {8, 8, 8, 8}});
  deepen(scene, still.photo(), {deep, format.space});
  if (format.alpha) cut_out(scene, still.photo(), {deep, format.space});
  return scene;
}

Image<Rgba16> deep_frame(Backend backend, const LayeredImage& scene, const View& view, Size size,
                         const Effects& effects = {}, Method method = Method::layers) {
  const auto renderer = renderer_on(backend, scene, {.method = method});
  Image<Rgba16> frame(size, {});
  or_throw(compose(context_of(backend), pair_layout(Arrangement::single, size),
                   {.effects = effects, .depth = scene.depth},
                   [&](float, float, const RenderTarget& target) { return renderer->draw(view, target); },
                   {frame, {}, {.space = scene.space, .alpha = scene.see_through}}));
  return frame;
}

/// The colour of what is nearly clear counts for little.
double share_deeply_differing(const Image<Rgba16>& a, const Image<Rgba16>& b, float levels) {
  const auto shown = [](Rgba16 pixel) {
    return glm::vec4(pixel.r, pixel.g, pixel.b, 65535) * levels_of(pixel).a;
  };
  double count = 0;
  for (int i = 0; i < a.size().area(); ++i)
    count += glm::any(glm::greaterThan(glm::abs(shown(a[i]) - shown(b[i])), glm::vec4(levels))) ? 1 : 0;
  return count / static_cast<double>(a.size().area());
}

/// With noise in its low bits, and if it has `alpha`, soft holes.
Image<Rgba16> deep_clutter(const Still& still, bool alpha) {
  Dice dice(1);
  return generated(still.size(), [&](int x, int y) {
    const float cover =
        0.7f + 2 * std::sin(0.09f * static_cast<float>(x)) * std::sin(0.11f * static_cast<float>(y));
    return oriel::pixel_of<Rgba16>(
        {(colour_of(still.colour(x, y)) + dice(-0.49f, 0.49f)) / 255.0f, alpha ? cover : 1});
  });
}

TEST_P(Picture, ARampSurvivesAMoveAndAGradeWithNoBands) {
  constexpr Size size{320, 64};
  constexpr Rect card{140, 16, 40, 32};
  constexpr int rise = 16;  // A sixteenth of an 8-bit level for each pixel.
  const Still still = card_before_wall(size, card);
  const Image<Rgba16> ramp = generated(size, [&](int x, int y) {
    const auto level = static_cast<std::uint16_t>(20000 + rise * x);
    return card.contains(x, y) ? widened(still.colour(x, y)) : Rgba16{level, level, level, 65535};
  });
  for (const ColourSpace space : drawn_spaces) {
    const Effects grade{.exposure_stops = 0.5f, .contrast = 1.3f};
    const Image<Rgba16> frame = deep_frame(GetParam(), deep_scene(still, ramp, {.space = space}),
                                           still.view(eye_for_slide({20.3f, 0})), size, grade);
    // The wall moves by a quarter as much. The middle row also crosses 20 px of it that were filled in.
    const EffectUniforms uniforms = effect_uniforms(grade, {}, 0, 1, size, false, space);
    for (int x = 16; x < 300; ++x) {
      const float level = (20000 + rise * (static_cast<float>(x) - 20.3f / 4)) / 65535;
      const float graded =
          65535 * level_of(space, with_contrast(std::exp2(0.5f) * light_of(space, level), uniforms));
      ASSERT_NEAR(frame(x, 4).g, graded, 5) << x << " in space " << static_cast<int>(space);
    }
    for (int x = 16; x < 160; ++x) ASSERT_NEAR(frame(x + 1, 32).g, frame(x, 32).g, deep_levels / 2.0) << x;
  }
}

TEST_P(Picture, AtRestADeepPhotoComesBackWithItsAlpha) {
  const Still still = clutter({173, 111}, 2);
  for (const bool alpha : {false, true}) {
    const Image<Rgba16> photo = deep_clutter(still, alpha);
    const Image<Rgba16> frame =
        deep_frame(GetParam(), deep_scene(still, photo, {.alpha = alpha}), still.view(vec3(0)), still.size());
    // Only outlines, which were unmixed in 8 bits, differ at all.
    EXPECT_LT(share_deeply_differing(frame, photo, 4), 0.2) << alpha;
    EXPECT_LT(share_deeply_differing(frame, photo, 2 * deep_levels), alpha ? 0.05 : 0.002) << alpha;
  }
}

TEST_P(Picture, AFaintTexelDrawsNoLineBesideAnOutline) {
  constexpr Size size{16, 8};
  LayeredImage scene{
      .size = size,
      .colour = generated(
          Size{16, 16},
          [](int x, int y) { return y >= 8 || x < 8 ? Rgba8{255, 255, 255, 255} : Rgba8{0, 0, 0, 10}; }),
      .nearness =
          generated(Size{16, 16}, [](int, int y) { return static_cast<Nearness>(y < 8 ? 40000 : 9000); }),
      .lens = centred_lens(size, focal_px),
      .depth = {wall_depth, card_depth}};
  scene.tiles = bound_tiles(scene);
  const Size frame{32, 8};
  const Image<Rgba8> seen =
      frame_of(*renderer_on(GetParam(), scene), {.lens = centred_lens(frame, 4 * focal_px)}, frame);
  // Apart, the two filters would give 189. The cubic's own ripple is left.
  for (int x = 0; x < frame.width; ++x) EXPECT_GE(seen(x, 4).g, 235) << x;
}

TEST_P(Picture, SrgbLooksTheSameInEverySpace) {
  Image<Rgba8> colours =
      generated(Size{37, 5}, [](int x, int y) { return pixel_of(vec3(7 * x, 60 * y, 255 - 7 * x)); });
  colours(0, 0) = {255, 255, 255, 255};
  const RenderTarget from = context_of(GetParam()).make_target(colours.size());
  or_throw(copy(colours, from));
  // The levels of white are those of ITU-R BT.2408.
  for (const auto& [space, white] :
       {std::pair{ColourSpace::p3, 1.0}, {ColourSpace::pq, 0.5807}, {ColourSpace::hlg, 0.75}}) {
    Image<Rgba16> seen(colours.size());
    or_throw(copy(from, {seen, {}, {.space = space}}));
    EXPECT_NEAR(levels_of(seen(0, 0)).g, white, 3e-4);
    const SrgbLookalike like(space);
    const Image<Rgba16> expected = generated(colours.size(), [&](int x, int y) {
      return oriel::pixel_of<Rgba16>({like(vec3(levels_of(colours(x, y)))), 1});
    });
    EXPECT_EQ(share_deeply_differing(seen, expected, 8), 0);
  }
}

TEST(Deep, EveryMethodAgreesWithItsReference) {
  const Still still = clutter({173, 111}, 3);
  const View view = still.view({0.0913f, -0.0417f, -0.13f}, 0.3f);
  for (const bool alpha : {false, true}) {
    const LayeredImage scene = deep_scene(still, deep_clutter(still, alpha), {.alpha = alpha});
    const SceneView seen = scene_view(scene, view);
    for (const Method method : {Method::layers, Method::splat, Method::shift, Method::search}) {
      Image<Rgba16> expected(still.size());
      if (method == Method::layers)
        march_reference(scene, seen, {.deep = expected});
      else if (method == Method::splat)
        splat_reference(scene, splat_view(scene, seen), {.method = method}, {.deep = expected});
      else
        warp_reference(scene, seen, {.method = method}, {.deep = expected});
      const auto differing = [&](Backend backend, float levels) {
        return share_deeply_differing(deep_frame(backend, scene, view, still.size(), {}, method), expected,
                                      levels);
      };
      // A sampler's weights have 8 bits.
      EXPECT_LE(differing(Backend::gpu, 2 * deep_levels), 0.002) << static_cast<int>(method);
      for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        EXPECT_LE(differing(Backend::cpu, 16), 0.002) << static_cast<int>(method) << hwy::TargetName(target);
      }
      hwy::SetSupportedTargetsForTest(0);
    }
  }
}

TEST(Deep, EffectsAgreeWithTheirReferenceInEverySpaceAndWithAlpha) {
  const Effects effects{
      .defocus = 3, .fog = 0.3f, .vignette = 0.3f, .distortion = 0.2f, .contrast = 1.2f, .saturation = 0.8f};
  Still still = clutter({77, 41}, 4);
  Image<Rgba16> photo = deep_clutter(still, /*alpha=*/true);
  for (const ColourSpace space : drawn_spaces) {
    const PixelFormat format{.space = space, .alpha = true};
    const auto frame_from = [&](const RenderContext& context, const auto& apply) {
      const RenderTarget sample = context.make_target(still.size(), target_format(format).with_depth(true));
      EffectPass pass{effect_uniforms(effects, {0, 0.53f}, 0.3f, 1, still.size(), false, space), 1,
                      [&](int) { return copy({photo, still.inverse_depth, format}, sample); }, sample,
                      context.make_target(still.size(), target_format(format))};
      for (const EffectPlane plane : {EffectPlane::coverage, EffectPlane::covered}) {
        pass.uniforms.plane = plane;
        or_throw(apply(pass));
      }
      Image<Rgba16> frame(still.size(), {});
      or_throw(copy(pass.output, {frame, {}, format}));
      return frame;
    };
    const Image<Rgba16> reference = frame_from({}, effects_reference);
    Pool memory;
    const auto simd = [&](const EffectPass& pass) { return effects_simd(pass, memory); };
    EXPECT_LE(share_deeply_differing(frame_from(the_gpu(), effects_gpu), reference, 64), 0.005)
        << static_cast<int>(space);
    EXPECT_LE(share_deeply_differing(frame_from({}, simd), reference, 64), 0.005) << static_cast<int>(space);
  }
}

}  // namespace
}  // namespace oriel::test
