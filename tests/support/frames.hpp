#pragma once

#include <iostream>
#include <memory>
#include <stdexcept>
#include <utility>

#include "core/formatted.hpp"
#include "render/gpu/device.hpp"
#include "render/renderer.hpp"

// Getting frames from a renderer, where a failure to do so is the test's failure.

namespace oriel::test {

/// GoogleTest reports the exception's message.
template <class T>
T or_throw(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

/// A machine with no Vulkan driver, not even a software one, fails the tests that call this.
inline const Processor& the_gpu() {
  // Never closed, because a driver's own exit handlers may run before a static's destructor.
  static const Processor* const gpu = [] {
    const auto* opened = new Processor(or_throw(open_processor(Backend::gpu)));
    std::cout << formatted("GPU: {}", opened->device->adapter().name) << '\n';
    return opened;
  }();
  return *gpu;
}

inline std::unique_ptr<Renderer> renderer_on(Backend backend, const LayeredImage& scene,
                                             const RenderOptions& options = {}) {
  return or_throw(make_renderer(backend == Backend::gpu ? the_gpu() : Processor{}, scene, options));
}

/// A pixel that the renderer leaves out stays transparent, which no comparison lets through.
inline Image<Rgba8> frame_of(Renderer& renderer, const View& view, Size size) {
  Image<Rgba8> frame(size, {});
  or_throw(renderer.render(view, frame));
  return frame;
}

inline Image<Rgba8> frame_of(const LayeredImage& scene, const View& view, Size size) {
  return frame_of(*renderer_on(Backend::cpu, scene), view, size);
}

}  // namespace oriel::test
