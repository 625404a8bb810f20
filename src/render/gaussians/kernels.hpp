#pragma once

// Three ways to blend Gaussians from front to back. Each requires them in that order, and writes opaque
// colour and the depths weighted as the colours are, with 0 for what shows through.
//
// The two fast ones work in tiles. Each row and each column of tiles has a bit for every Gaussian, and a tile
// takes those that are set in both. So a frame sorts nothing, and its memory does not depend on what it sees.

#include "render/gaussians/footprint.hpp"
#include "render/gpu/device.hpp"
#include "render/target.hpp"

namespace oriel::gaussians {

void draw_reference(const Gaussians& scene, const GaussianView& view, HostPixels frame);

inline constexpr Size host_tile{.width = 64, .height = 64};

/// What a frame works in, kept for the next.
struct HostScratch {
  std::vector<Footprint> footprints;
  std::vector<std::uint64_t> bits;
};

void draw_simd(const Gaussians& scene, const GaussianView& view, HostScratch& scratch, HostPixels frame);

struct GpuScene {
  std::shared_ptr<gpu::Device> device;
  gpu::Buffer items, harmonics, footprints, line_bits, slab_bits;
  std::uint32_t count = 0;
  std::uint32_t harmonic_terms = 0;
  bool antialiased = false;
};

[[nodiscard]] bool fits(const gpu::Device& device, const Gaussians& scene);
/// Requires it to fit.
[[nodiscard]] Result<GpuScene> upload(const std::shared_ptr<gpu::Device>& device, const Gaussians& scene);
[[nodiscard]] Result<> draw_gpu(const GpuScene& scene, const GaussianView& view, const RenderTarget& target);

}  // namespace oriel::gaussians
