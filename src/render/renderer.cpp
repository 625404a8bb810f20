#include "render/renderer.hpp"

#include <algorithm>
#include <utility>

#include "core/parallel.hpp"
#include "core/reuse.hpp"
#include "render/gpu/device.hpp"
#include "render/gpu/gpu_renderer.hpp"
#include "render/march/march.hpp"
#include "render/splat/warper.hpp"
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

Result<Processor> new_processor(Backend backend) {
  if (backend == Backend::cpu) return Processor{};
  Result<std::shared_ptr<gpu::Device>> device =
      gpu::Device::open(/*accept_software=*/backend == Backend::gpu);
  if (device) return Processor{.backend = backend, .device = *std::move(device)};
  if (backend == Backend::automatic) return Processor{};
  return std::unexpected(std::move(device).error());
}

}  // namespace

Result<> Renderer::draw_view(const View& view, bool nearness_as_alpha, ImageView<Rgba8> frame) {
  ORIEL_CHECK(check_view(view, scene_->depth));
  SceneView seen = scene_view(*scene_, view);
  seen.nearness_as_alpha = nearness_as_alpha;
  return draw(seen, frame);
}

Result<> Renderer::render(const View& view, ImageView<Rgba8> frame) { return draw_view(view, false, frame); }

Result<> Renderer::render(const Exposure& exposure, ImageView<Rgba8> frame) {
  const Effects& effects = exposure.effects;
  const InverseDepthRange depth = scene_->depth;
  const float inverse_sharp = effects.sharp_at_m > 0
                                  ? 1 / effects.sharp_at_m
                                  : exposure.views[exposure.views.size() / 2].inverse_focus;
  const float sharp_nearness =
      depth.span() > 0 ? std::clamp((inverse_sharp - depth.farthest) / depth.span(), 0.0f, 1.0f) : 0;
  const auto draw_sample = [&](int index, ImageView<Rgba8> picture) {
    View view = exposure.views[index];
    if (picture.size() != frame.size()) view.lens = resized(view.lens, frame.size(), picture.size());
    return draw_view(view, effects.needs_depth(), picture);
  };
  return film_.expose(effects, sharp_nearness, static_cast<int>(exposure.views.size()), draw_sample, frame);
}

Result<> Renderer::render_depth(const View& view, ImageView<Rgba8> frame) {
  ORIEL_CHECK(draw_view(view, true, frame));
  parallel_for(frame.height(), [&](int y) {
    for (Rgba8& pixel : std::span(frame.row(y), frame.width()))
      pixel = {.r = pixel.a, .g = pixel.a, .b = pixel.a, .a = 255};
  });
  return {};
}

Result<> Renderer::stream_yuv(Size frame, int count, const std::function<View(int)>& view_at,
                              const UseYuv& use) {
  assert(streams_yuv(frame));
  const auto scene_view_at = [&](int index) {
    const View view = view_at(index);
    return check_view(view, scene_->depth).transform([&] { return scene_view(*scene_, view); });
  };
  return stream(frame, count, scene_view_at, use);
}

Result<> Renderer::stream(Size /*frame*/, int /*count*/, const SceneViewAt& /*view_at*/,
                          const UseYuv& /*use*/) {
  return fail(Errc::unavailable, "only a GPU's renderer streams video");
}

Result<Processor> open_processor(Backend backend) {
  const std::string key = "processor " + std::to_string(std::to_underlying(backend));
  ORIEL_TRY(const auto processor, reused<Processor>(key, [=] { return new_processor(backend); }));
  // A fault lasts, and one scene's must not fail the next.
  if (processor->device && !processor->device->status()) return new_processor(backend);
  return *processor;
}

Result<std::unique_ptr<Renderer>> make_renderer(const Processor& processor, const LayeredImage& scene,
                                                const RenderOptions& options) {
  if (options.method == Method::splat) {
    auto renderer = std::make_unique<SplatRenderer>(scene, processor, options);
    ORIEL_CHECK(renderer->load());
    return renderer;
  }
  if (processor.device) {
    auto renderer = gpu::make_gpu_renderer(processor.device, scene, options);
    if (renderer || processor.backend == Backend::gpu) return renderer;
  }
  return std::make_unique<CpuRenderer>(scene, options);
}

}  // namespace oriel
