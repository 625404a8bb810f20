#include "render/renderer.hpp"

#include <utility>

#include "render/gpu/gpu_renderer.hpp"
#include "render/march/march.hpp"
#include "render/warp/warp.hpp"

namespace oriel {
namespace {

class CpuRenderer final : public Renderer {
 public:
  CpuRenderer(const LayeredImage& scene, const RenderOptions& options) : Renderer(scene), options_(options) {}

 private:
  Result<> draw(const SceneView& view, ImageView<Rgba8> frame) override {
    if (options_.method == Method::layers) {
      march_simd(scene(), view, frame);
    } else {
      warp_simd(scene(), view, options_, frame);
    }
    return {};
  }

  RenderOptions options_;
};

}  // namespace

Result<> Renderer::render(const View& view, ImageView<Rgba8> frame) {
  ORIEL_CHECK(check_view(view, scene_->depth));
  return draw(scene_view(*scene_, view), frame);
}

Result<Processor> open_processor(Backend backend) {
  if (backend == Backend::cpu) return Processor{};
  Result<std::shared_ptr<gpu::Device>> device =
      gpu::Device::open(/*accept_software=*/backend == Backend::gpu);
  if (device) return Processor{.backend = backend, .device = *std::move(device)};
  if (backend == Backend::automatic) return Processor{};
  return std::unexpected(std::move(device).error());
}

Result<std::unique_ptr<Renderer>> make_renderer(const Processor& processor, const LayeredImage& scene,
                                                const RenderOptions& options) {
  if (processor.device) {
    auto renderer = gpu::make_gpu_renderer(processor.device, scene, options);
    if (renderer || processor.backend == Backend::gpu) return renderer;
  }
  return std::make_unique<CpuRenderer>(scene, options);
}

}  // namespace oriel
