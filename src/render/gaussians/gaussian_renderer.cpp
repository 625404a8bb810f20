#include "render/gaussians/gaussian_renderer.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

#include "core/parallel.hpp"
#include "render/gaussians/kernels.hpp"

namespace oriel {

Gaussians sorted_along(const Gaussians& scene, vec3 forward) {
  using Key = std::pair<float, std::uint32_t>;
  std::vector<Key> order = parallel_map(scene.items, [&](const Gaussian& item) {
    return Key(glm::dot(item.centre, forward), static_cast<std::uint32_t>(&item - scene.items.data()));
  });
  std::ranges::sort(order);
  Gaussians sorted = scene;
  const std::ptrdiff_t row = 3 * scene.harmonic_terms;
  parallel_each(order, [&](const Key& key) {
    const std::ptrdiff_t place = &key - order.data();
    sorted.items[place] = scene.items[key.second];
    std::copy_n(scene.harmonics.begin() + key.second * row, row, sorted.harmonics.begin() + place * row);
  });
  return sorted;
}

struct GaussianRenderer::State {
  std::shared_ptr<gpu::Device> device;
  std::shared_ptr<const Gaussians> scene;
  std::optional<vec3> forward;
  // In that order, wherever it is drawn.
  gaussians::GpuScene on_gpu;
  Gaussians on_host;
  gaussians::HostScratch scratch;
};

GaussianRenderer::GaussianRenderer(const RenderContext& context, std::shared_ptr<const Gaussians> scene)
    : state_(std::make_unique<State>()) {
  if (context.device && gaussians::fits(*context.device, *scene)) state_->device = context.device;
  state_->scene = std::move(scene);
}

GaussianRenderer::GaussianRenderer(GaussianRenderer&&) noexcept = default;
GaussianRenderer& GaussianRenderer::operator=(GaussianRenderer&&) noexcept = default;
GaussianRenderer::~GaussianRenderer() = default;

bool GaussianRenderer::on_gpu() const { return state_->device != nullptr; }

Result<> GaussianRenderer::face(vec3 forward) {
  constexpr float rounding = 1e-5f;
  State& state = *state_;
  if (state.forward && glm::distance(*state.forward, forward) < rounding) return {};
  Gaussians sorted = sorted_along(*state.scene, forward);
  if (on_gpu()) {
    ORIEL_TRY(state.on_gpu, gaussians::upload(state.device, sorted));
  } else {
    state.on_host = std::move(sorted);
  }
  state.forward = forward;
  return {};
}

Result<> GaussianRenderer::draw(const GaussianView& view, const RenderTarget& target) {
  ORIEL_CHECK(face(view.forward));
  if (on_gpu()) return gaussians::draw_gpu(state_->on_gpu, view, target);
  return draw_on_host(
      target, [&](HostPixels frame) { gaussians::draw_simd(state_->on_host, view, state_->scratch, frame); });
}

}  // namespace oriel
