#include <algorithm>
#include <array>
#include <string>

#include "core/formatted.hpp"
#include "render/effects/darkroom.hpp"
#include "render/gpu/kernel.hpp"
#include "render/sample/sample.hpp"

namespace oriel {
namespace {

constexpr Size darkroom_group{.width = 16, .height = 16};
constexpr std::uint64_t light_bytes = 16;

/// `Step` of darkroom.wgsl.
struct DarkroomStep {
  Recipe recipe;
  BlurPass pass{};
  Size size;
  int first = 0;
};
static_assert(sizeof(Recipe) == 64 && sizeof(DarkroomStep) == 96);

std::string darkroom_source() {
  return gpu::wgsl_constants({{"cubic_sharpening", cubic_sharpening},
                              {"dither_levels", dither_levels},
                              {"veil_margin", veil_margin}},
                             {{"curve_steps", Curves::steps}, {"group_side", darkroom_group.width}}) +
         formatted(
             "const blur_reach = {}i;\nconst dither_steps = vec2f({}, {});\n"
             "const luminance_weights = vec3f({}, {}, {});\n",
             blur_reach, dither_steps.x, dither_steps.y, luminance_weights.r, luminance_weights.g,
             luminance_weights.b) +
#include "darkroom_shaders.inc"
      ;
}

class GpuDarkroom final : public Darkroom {
 public:
  GpuDarkroom(const gpu::Device& device, Size frame, Size sample) : device_(&device), size_(frame) {
    std::array<WGPUBindGroupLayoutEntry, 5> kinds{
        {{.buffer = {.type = WGPUBufferBindingType_Uniform}},
         {.buffer = {.type = WGPUBufferBindingType_ReadOnlyStorage}},
         {.buffer = {.type = WGPUBufferBindingType_Storage}},
         {.buffer = {.type = WGPUBufferBindingType_ReadOnlyStorage}},
         {.buffer = {.type = WGPUBufferBindingType_Storage}}}};
    const gpu::BindGroupLayout layout = gpu::compute_layout(device, kinds);
    const gpu::ShaderModule shader = gpu::compile_wgsl(device, darkroom_source());
    add_ = gpu::compute_pipeline(device, layout.get(), shader.get(), "add");
    measure_ = gpu::compute_pipeline(device, layout.get(), shader.get(), "measure");
    defocus_ = gpu::compute_pipeline(device, layout.get(), shader.get(), "defocus");
    develop_ = gpu::compute_pipeline(device, layout.get(), shader.get(), "develop");

    const WGPUBufferUsage written = WGPUBufferUsage_Storage | WGPUBufferUsage_CopyDst;
    step_ = device.create_buffer(sizeof(DarkroomStep), WGPUBufferUsage_Uniform | WGPUBufferUsage_CopyDst);
    curves_ = device.create_buffer(sizeof(Curves), written);
    pixels_ = device.create_buffer(sample.area() * sizeof(Rgba8), written | WGPUBufferUsage_CopySrc);
    readback_ = device.create_buffer(frame_bytes(), WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst);
    const std::array lights{device.create_buffer(frame.area() * light_bytes, WGPUBufferUsage_Storage),
                            device.create_buffer(frame.area() * light_bytes, WGPUBufferUsage_Storage)};
    for (int turn = 0; turn < 2; ++turn) {
      const std::array buffers{step_.get(), curves_.get(), pixels_.get(), lights[turn].get(),
                               lights[1 - turn].get()};
      std::array<WGPUBindGroupEntry, buffers.size()> entries{};
      for (std::uint32_t i = 0; i < entries.size(); ++i)
        entries[i] = {.binding = i, .buffer = buffers[i], .size = WGPU_WHOLE_SIZE};
      const WGPUBindGroupDescriptor descriptor{
          .layout = layout.get(), .entryCount = entries.size(), .entries = entries.data()};
      bindings_[turn].reset(wgpuDeviceCreateBindGroup(device.get(), &descriptor));
    }
  }

  Result<> add(const Recipe& recipe, const Curves& curves, const Image<Rgba8>& sample, bool first) override {
    ORIEL_CHECK(device_->status());
    if (first) wgpuQueueWriteBuffer(device_->queue(), curves_.get(), 0, &curves, sizeof curves);
    wgpuQueueWriteBuffer(device_->queue(), pixels_.get(), 0, sample.row(0), sample.pixels().size_bytes());
    return run(add_, {.recipe = recipe, .size = size_, .first = first ? 1 : 0});
  }

  Result<> develop(const Recipe& recipe, const Curves& /*curves*/, ImageView<Rgba8> frame) override {
    const std::vector passes = blur_passes(recipe);
    if (!passes.empty()) ORIEL_CHECK(run(measure_, {.recipe = recipe, .size = size_}));
    for (const BlurPass& pass : passes)
      ORIEL_CHECK(run(defocus_, {.recipe = recipe, .pass = pass, .size = size_}));
    ORIEL_CHECK(run(develop_, {.recipe = recipe, .size = size_}));
    ORIEL_CHECK(device_->submit([&](WGPUCommandEncoder encoder) {
      wgpuCommandEncoderCopyBufferToBuffer(encoder, pixels_.get(), 0, readback_.get(), 0, frame_bytes());
    }));
    return device_->read_picture(readback_.get(), frame);
  }

 private:
  [[nodiscard]] std::size_t frame_bytes() const { return size_.area() * sizeof(Rgba8); }

  /// Each kernel reads the light that the one before it wrote.
  Result<> run(const gpu::ComputePipeline& kernel, const DarkroomStep& step) {
    wgpuQueueWriteBuffer(device_->queue(), step_.get(), 0, &step, sizeof step);
    std::swap(bindings_[0], bindings_[1]);
    return device_->submit([&](WGPUCommandEncoder encoder) {
      const gpu::ComputePass pass(wgpuCommandEncoderBeginComputePass(encoder, nullptr));
      wgpuComputePassEncoderSetBindGroup(pass.get(), 0, bindings_[0].get(), 0, nullptr);
      gpu::dispatch(pass.get(), kernel.get(), size_, darkroom_group);
      wgpuComputePassEncoderEnd(pass.get());
    });
  }

  const gpu::Device* device_;
  Size size_;
  gpu::ComputePipeline add_;
  gpu::ComputePipeline measure_;
  gpu::ComputePipeline defocus_;
  gpu::ComputePipeline develop_;
  gpu::Buffer step_;
  gpu::Buffer curves_;
  gpu::Buffer pixels_;
  gpu::Buffer readback_;
  std::array<gpu::BindGroup, 2> bindings_;
};

}  // namespace

std::unique_ptr<Darkroom> gpu_darkroom(const gpu::Device& device, Size frame, Size sample) {
  const std::uint64_t most =
      std::min(device.limits().maxStorageBufferBindingSize, device.limits().maxBufferSize);
  if (frame.area() * light_bytes > most || sample.area() * sizeof(Rgba8) > most) return nullptr;
  return std::make_unique<GpuDarkroom>(device, frame, sample);
}

}  // namespace oriel
