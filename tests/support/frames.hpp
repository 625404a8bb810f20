#pragma once

#include <cmath>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <utility>

#include "core/formatted.hpp"
#include "render/gpu/device.hpp"
#include "render/image_renderer.hpp"

// Getting frames from a renderer, where a failure to do so is the test's failure.

namespace oriel::test {

/// GoogleTest reports the exception's message.
template <class T>
T or_throw(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

/// A machine with no Vulkan driver, not even a software one, fails the tests that call this.
inline const RenderContext& the_gpu() {
  // Never closed, because a driver's own exit handlers may run before a static's destructor.
  static const RenderContext* const gpu = [] {
    const auto* opened = new RenderContext(or_throw(RenderContext::open(Backend::gpu)));
    std::cout << formatted("GPU: {}", opened->device->adapter().name) << '\n';
    return opened;
  }();
  return *gpu;
}

inline RenderContext context_of(Backend backend) {
  return backend == Backend::gpu ? the_gpu() : RenderContext{};
}

inline std::unique_ptr<ImageRenderer> renderer_on(Backend backend, const LayeredImage& scene,
                                                  const RenderOptions& options = {}) {
  auto renderer = std::make_unique<ImageRenderer>(context_of(backend), options);
  or_throw(renderer->load(scene));
  return renderer;
}

/// A pixel that the renderer leaves out stays transparent, which no comparison lets through.
inline Image<Rgba8> frame_of(ImageRenderer& renderer, const View& view, Size size) {
  Image<Rgba8> frame(size, {});
  or_throw(renderer.draw(view, frame));
  return frame;
}

inline Image<Rgba8> frame_of(const LayeredImage& scene, const View& view, Size size) {
  return frame_of(*renderer_on(Backend::cpu, scene), view, size);
}

/// Colour and depth on the host. Depth that the renderer leaves out stays negative.
struct DeepFrame {
  explicit DeepFrame(Size size) : colour(size, {}), inverse_depth(size, -1) {}
  [[nodiscard]] HostPixels pixels() { return {colour, inverse_depth}; }
  [[nodiscard]] RenderTarget target() { return {colour, inverse_depth}; }

  Image<Rgba8> colour;
  Image<float> inverse_depth;
};

inline double share_of_depth_differing(const Image<float>& a, const Image<float>& b, float tolerance) {
  double count = 0;
  for (int i = 0; i < a.size().area(); ++i) count += std::abs(a[i] - b[i]) <= tolerance ? 0 : 1;
  return count / static_cast<double>(a.size().area());
}

}  // namespace oriel::test
