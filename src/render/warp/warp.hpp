#pragma once

#include "render/method.hpp"
#include "render/sample/sample.hpp"
#include "scene/layered_image.hpp"

// The two methods that need no preparation and read only the first layer. warp.wgsl mirrors them.
//
// `shift` moves each pixel by the depth found under it, so outlines stay where they were.
// `search` takes the nearest of evenly spaced taps that lands on the pixel, or else the farthest one seen.

namespace oriel {

inline constexpr int search_taps = 40;
/// A tap lands if its depth is this close to the ray's, in tap spacings or in texels, whichever is more.
inline constexpr float search_tolerance = 0.75f;

/// Where along its line a pixel takes its colour.
struct Hit {
  float nearness;
  bool hole = false;
};

/// Both require the method to be `shift` or `search`.
void warp_reference(const LayeredImage& scene, const SceneView& view, const RenderOptions& options,
                    HostPixels frame);
void warp_simd(const LayeredImage& scene, const SceneView& view, const RenderOptions& options,
               HostPixels frame);

}  // namespace oriel
