#include "render/gpu/gpu_renderer.hpp"

#include <utility>

#include "render/gpu/frame_pass.hpp"
#include "render/gpu/yuv_stream.hpp"

namespace oriel::gpu {
namespace {

class GpuRenderer final : public Renderer {
 public:
  GpuRenderer(std::shared_ptr<Device> device, FramePass pass, const LayeredImage& scene,
              std::size_t band_bytes)
      : Renderer(scene, device),
        device_(std::move(device)),
        pass_(std::move(pass)),
        band_bytes_(band_bytes) {}

  [[nodiscard]] bool streams_yuv(Size frame) const override {
    return frame.width % 2 == 0 && frame.height % 2 == 0 && frame.area() * sizeof(Rgba8) <= band_bytes_;
  }

 private:
  Result<> stream(Size frame, int count, const SceneViewAt& view_at, const UseYuv& use) override {
    return gpu::stream_yuv(*device_, pass_, frame, count, view_at, use);
  }

  Result<> draw(const SceneView& view, ImageView<Rgba8> frame) override {
    return pass_.draw(view, frame, band_bytes_);
  }

  std::shared_ptr<Device> device_;
  FramePass pass_;
  std::size_t band_bytes_;
};

}  // namespace

Result<std::unique_ptr<Renderer>> make_gpu_renderer(std::shared_ptr<Device> device, const LayeredImage& scene,
                                                    const RenderOptions& options, std::size_t band_bytes) {
  ORIEL_TRY(FramePass pass, FramePass::create(*device, scene, options));
  return std::make_unique<GpuRenderer>(std::move(device), std::move(pass), scene, band_bytes);
}

}  // namespace oriel::gpu
