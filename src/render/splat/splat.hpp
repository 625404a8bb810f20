#pragma once

#include <algorithm>

#include "render/method.hpp"
#include "render/sample/sample.hpp"
#include "view/sphere.hpp"

// The splat, and `shift` and `search` along the same lines, for photos and spheres. splat.wgsl mirrors them,
// and docs/edges.md describes them.
//
// 1. Clear the z-buffer.
// 2. Move each texel to where the eye sees it, and keep the greatest nearness in each cell. A maximum
//    does not depend on the order of the writes.
// 3. For each pixel, follow its ray into the picture as far as the cells round it say, and take the colour
//    there if the picture's depth agrees. If not, try the next surface behind. Failing that, halve the ray
//    until it meets a surface, which closes a crack, or a cliff, whose far side fills the gap.

namespace oriel {

/// A cell is this many texels wide, so that a surface can swell to twice that before it cracks.
inline constexpr int cell_texels = 2;
/// Every GPU can bind this many cells.
inline constexpr int max_cells = 1 << 25;

// How far from a pixel its first and second guesses are read, in cells.
inline constexpr float first_reach = 0.5f;
inline constexpr float second_reach = 2;

// These are parallax, in texels.
inline constexpr float landing_px = 1;  ///< A guess stands if the depth that it finds is this close to it.
inline constexpr float apart_px = 2;    ///< Neighbours farther apart than this are not one surface.
inline constexpr float halving_px = 1.0f / 16;  ///< How finely a ray is halved.
inline constexpr float fill_inset_px = 1;       ///< A gap's colour is taken this far clear of the outline,
inline constexpr float fill_mirror = 0.25f;     ///< and farther by this share of the way into the gap.

/// A view in the terms of a scene of one layer. A sphere's space is turned so that the picture's centre is at
/// longitude zero.
struct SplatView {
  bool sphere = false;
  bool equirect = false;
  /// A photo's lines. For a sphere only the matrix is used: it makes a ray of a pixel, or in an
  /// equirectangular frame of the direction of that pixel's angles.
  Rays rays;
  float focus = 0;  ///< The nearness that stays still in the z-buffer.
  float top = 0;    ///< Anything nearer has reached the eye, and is not drawn.
  int halvings = 0;
  Size cells;

  SphereGrid texels{};  ///< Of the scene.
  SphereGrid pixels{};  ///< Of an equirectangular frame.
  vec3 eye_m{0};
  vec3 stereo_m{0};  ///< A ray starts from `eye_m + cross(ray, stereo_m)`.
  /// Inverse distance, in 1/m, is `farthest + unit * nearness`.
  float farthest = 0;
  float unit = 0;

  /// A sphere's rows are shorter towards the poles, so that no cell is thinner than the others.
  [[nodiscard]] int columns(int row) const {
    return sphere ? 4 * std::min(row + 1, cells.height - row) : cells.width;
  }
};

[[nodiscard]] SplatView splat_view(const LayeredImage& photo, const SceneView& view);
/// `scene` is a flattened panorama.
[[nodiscard]] SplatView splat_view(const LayeredImage& scene, const SpherePart& part, const Camera& view,
                                   Size frame);

// All require a method other than `layers`.
void splat_reference(const LayeredImage& scene, const SplatView& view, const RenderOptions& options,
                     HostPixels frame);
void splat_simd(const LayeredImage& scene, const SplatView& view, const RenderOptions& options, Pool& memory,
                HostPixels frame);
[[nodiscard]] Result<> splat_gpu(const gpu::SceneTextures& scene, const SplatView& view,
                                 const RenderOptions& options, Size band_size, const RenderTarget& target);

}  // namespace oriel
