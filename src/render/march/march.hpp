#pragma once

#include "render/march/plan.hpp"
#include "render/method.hpp"
#include "render/sample/sample.hpp"
#include "scene/layered_image.hpp"

// The bounded march. Each pixel's ray is followed from near to far along its epipolar line, a texel at
// a time. Wherever it goes from in front of a layer to behind it, that layer is composited, until the
// pixel is opaque. In a see-through scene it may never be. march.wgsl is the third version.

namespace oriel {

/// A pixel is finished once it lets through less than this.
inline constexpr float least_transmittance = 1.0f / 512;
/// How far, in steps, refinement may move a hit. It keeps a ray that crossed a cliff in the transparent zone.
inline constexpr float refinement_steps = 0.75f;
/// Bounds Newton's step where a surface is nearly edge-on.
inline constexpr float least_facing = 0.25f;
/// Halvings of the depth range for a ray that got past every layer.
inline constexpr int backstop_halvings = 12;

/// What a ray has passed through so far. Colour and nearness are premultiplied.
struct Nearer {
  vec3 colour{0};
  float nearness = 0;
  float transmittance = 1;
};

/// One ray of the plan's tile, as far as the nearness `floor`.
[[nodiscard]] Nearer march_down_to(const LayeredImage& scene, const EpipolarLine& line, const TilePlan& plan,
                                   float floor);

void march_reference(const LayeredImage& scene, const SceneView& view, HostPixels frame);
void march_simd(const LayeredImage& scene, const SceneView& view, HostPixels frame);
/// Draws the rows from `first_row` on. It also runs `shift` and `search`, which share its shader.
[[nodiscard]] Result<> march_gpu(const gpu::SceneTextures& scene, const SceneView& view,
                                 const RenderOptions& options, int first_row, const RenderTarget& output);

}  // namespace oriel
