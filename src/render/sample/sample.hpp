#pragma once

#include <array>

#include "render/target.hpp"
#include "scene/layered_image.hpp"
#include "view/camera.hpp"

// How every method reads a scene. This is the scalar reference; sample-inl.hpp and sample.wgsl mirror it.
// Positions are in texels and may lie anywhere: depth repeats its border, and colour fades to black.

namespace oriel {

namespace gpu {
class SceneTextures;
}

/// A view in a scene's own terms.
struct SceneView {
  Rays rays;          ///< In texels, by nearness.
  float focus = 0;    ///< The nearness that stays still, within the scene's range.
  int top_slice = 0;  ///< The nearest slice that is wholly in front of the eye.

  [[nodiscard]] float top() const { return static_cast<float>((top_slice + 1) * slice_nearness); }
};

/// Requires a view that passes `check_view`.
[[nodiscard]] SceneView scene_view(const LayeredImage& scene, const View& view);

/// Catmull-Rom dulls fine detail between texels, so a moving picture pulses. Adding this much of
/// f (1 - f) (-1, 1, 1, -1) evens that out, and leaves whole texels and linear ramps exact.
inline constexpr float cubic_sharpening = 0.1f;

/// For the four texels round a point that lies `f` past the second.
[[nodiscard]] std::array<float, 4> cubic_weights(float f);

/// Levels from 0 to 255 whatever the scene's precision, not yet rounded.
struct Sample {
  vec3 colour{0};
  float alpha = 0;
};

[[nodiscard]] float nearest_depth(const LayeredImage& scene, int layer, vec2 at);

struct DepthPlane {
  float nearness;
  vec2 gradient;  ///< Per texel.
};

[[nodiscard]] DepthPlane linear_depth(const LayeredImage& scene, int layer, vec2 at);
[[nodiscard]] Sample linear_sample(const LayeredImage& scene, vec2 at);

/// Colour is cubic. Alpha is linear, so that the area that an outline covers is exact.
[[nodiscard]] Sample cubic_sample(const LayeredImage& scene, int layer, vec2 at);

/// The same, with the colour of the nearest four texels weighed by their alpha. A faint texel's colour would
/// otherwise draw a line beside an outline.
[[nodiscard]] Sample outline_sample(const LayeredImage& scene, int layer, vec2 at);

inline constexpr Sample hole_sample{.colour = {hole_colour.r, hole_colour.g, hole_colour.b}, .alpha = 255};

/// What a kernel draws of this scene.
[[nodiscard]] TargetFormat drawn_format(const LayeredImage& scene);

/// Writes a pixel, and its depth if the frame has any. It is opaque unless the scene is see-through.
void store_pixel(const LayeredImage& scene, const Sample& seen, float nearness, HostPixels frame, int x,
                 int y);

}  // namespace oriel
