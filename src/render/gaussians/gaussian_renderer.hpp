#pragma once

#include <memory>

#include "render/context.hpp"
#include "render/gaussians/gaussian_view.hpp"
#include "scene/gaussians.hpp"

namespace oriel {

/// A copy in which `forward` leads from the first to the last. Those that are level keep their order.
[[nodiscard]] Gaussians sorted_along(const Gaussians& scene, vec3 forward);

/// Draws one scene, on the context's GPU if it has one that can hold the scene, and else on the CPU.
class GaussianRenderer {
 public:
  GaussianRenderer(const RenderContext& context, std::shared_ptr<const Gaussians> scene);
  GaussianRenderer(GaussianRenderer&&) noexcept;
  GaussianRenderer& operator=(GaussianRenderer&&) noexcept;
  ~GaussianRenderer();

  [[nodiscard]] bool on_gpu() const;

  /// Sorts the scene, unless it is already in that order. `draw` does so too.
  [[nodiscard]] Result<> face(vec3 forward);
  [[nodiscard]] Result<> draw(const GaussianView& view, const RenderTarget& target);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace oriel
