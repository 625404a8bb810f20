#pragma once

#include "render/target.hpp"
#include "view/camera.hpp"

// Lays one frame over another. Levels are mixed as they are stored, as video editors do: in linear light the
// brighter picture would take over at once, and a fade to black would hang and then drop.

namespace oriel {

/// Each pixel takes `smoothstep(0, 1, offset + gain * inverse depth)` of the source. Padded for the GPU.
struct alignas(16) MixRamp {
  float offset = 0;
  float gain = 0;
  float least = 0;  ///< Depth counts only between these two.
  float most = 0;
};

// `progress` runs from 0, which leaves the frame as it is, to 1, which leaves only the source.
[[nodiscard]] MixRamp even_mix(float progress);
/// The source takes the frame's farthest parts first.
[[nodiscard]] MixRamp mix_by_depth(float progress, InverseDepthRange depth);

/// `source` is in the same place and precision as `frame`, and has its size or one pixel. A ramp with a gain
/// needs the frame's depth.
[[nodiscard]] Result<> mix_into(const RenderTarget& source, MixRamp ramp, const RenderTarget& frame);

// The versions for the host. transition.wgsl is the GPU's.
void mix_reference(const RenderTarget& source, MixRamp ramp, const RenderTarget& frame);
void mix_simd(const RenderTarget& source, MixRamp ramp, const RenderTarget& frame);

}  // namespace oriel
