#include "render/gpu/gpu_renderer.hpp"

#include <algorithm>
#include <utility>

#include "render/gpu/frame_pass.hpp"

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

 private:
  Result<> draw(const SceneView& view, ImageView<Rgba8> frame) override {
    const std::size_t tile_row_bytes = sizeof(Rgba8) * tile_px * frame.width();
    const int rows = tile_px * std::max(1, static_cast<int>(band_bytes_ / tile_row_bytes));
    for (int y = 0; y < frame.height(); y += rows) {
      const Rect band{.x = 0, .y = y, .width = frame.width(), .height = std::min(rows, frame.height() - y)};
      pass_.aim(view, band);
      ORIEL_CHECK(draw_band(frame.crop(band)));
    }
    return {};
  }

  Result<> draw_band(ImageView<Rgba8> band) {
    const std::size_t bytes = band.size().area() * sizeof(Rgba8);
    if (!readback_ || wgpuBufferGetSize(readback_.get()) < bytes)
      readback_ = device_->create_buffer(bytes, WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst);

    ORIEL_CHECK(device_->submit([&](WGPUCommandEncoder encoder) {
      const ComputePass compute(wgpuCommandEncoderBeginComputePass(encoder, nullptr));
      pass_.encode(compute.get());
      wgpuComputePassEncoderEnd(compute.get());
      wgpuCommandEncoderCopyBufferToBuffer(encoder, pass_.pixels(), 0, readback_.get(), 0, bytes);
    }));
    return device_->read_picture(readback_.get(), band);
  }

  std::shared_ptr<Device> device_;
  FramePass pass_;
  std::size_t band_bytes_;
  Buffer readback_;
};

}  // namespace

Result<std::unique_ptr<Renderer>> make_gpu_renderer(std::shared_ptr<Device> device, const LayeredImage& scene,
                                                    const RenderOptions& options, std::size_t band_bytes) {
  ORIEL_TRY(FramePass pass, FramePass::create(*device, scene, options));
  return std::make_unique<GpuRenderer>(std::move(device), std::move(pass), scene, band_bytes);
}

}  // namespace oriel::gpu
