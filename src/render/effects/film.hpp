#pragma once

#include <functional>
#include <memory>

#include "oriel/image.hpp"
#include "oriel/result.hpp"
#include "view/effects.hpp"

namespace oriel {

namespace gpu {
class Device;
}
class Darkroom;

/// Draws sample `index` of the shutter, at `Effects::supersample` times the frame's size. If the effects need
/// depth, alpha is nearness: 0 for the farthest and 255 for the nearest.
using DrawSample = std::function<Result<>(int index, ImageView<Rgba8> picture)>;

/// Turns the pictures of any renderer into frames with effects, in linear light. It holds no memory until it
/// is used, and then keeps it for the next frame.
class Film {
 public:
  /// Works on `device` if there is one and the frame fits in its buffers, else on the CPU.
  explicit Film(std::shared_ptr<gpu::Device> device = nullptr);
  Film(const Film&) = delete;
  Film& operator=(const Film&) = delete;
  Film(Film&&) noexcept;
  Film& operator=(Film&&) noexcept;
  ~Film();

  /// `sharp_nearness` runs from 0 to 1 over the scene's depth. With no effect and one sample, this only calls
  /// `draw` on `frame`. Fails as `draw` does, or with Errc::too_large.
  [[nodiscard]] Result<> expose(const Effects& effects, float sharp_nearness, int sample_count,
                                const DrawSample& draw, ImageView<Rgba8> frame);

 private:
  std::shared_ptr<gpu::Device> device_;
  std::unique_ptr<Darkroom> darkroom_;
  Size frame_;
  Image<Rgba8> sample_;
};

}  // namespace oriel
