#include "render/gpu/yuv_stream.hpp"

#include <array>
#include <cassert>

#include "core/formatted.hpp"
#include "render/gpu/kernel.hpp"

namespace oriel::gpu {
namespace {

constexpr Size yuv_group{.width = 32, .height = 4};
constexpr int frames_in_flight = 3;

std::string yuv_source(Size frame) {
  std::string source = "struct Weights { weights: vec3i, bias: i32, shift: u32 }\n";
  for (const auto& [name, row] : {std::pair{"luma", bt709::luma},
                                  {"blue_difference", bt709::blue_difference},
                                  {"red_difference", bt709::red_difference}})
    source += formatted("const {} = Weights(vec3i({}, {}, {}), {}, {});\n", name, row.r, row.g, row.b,
                        row.bias(), row.shift);
  return source +
         wgsl_constants({}, {{"width", frame.width},
                             {"height", frame.height},
                             {"group_width", yuv_group.width},
                             {"group_height", yuv_group.height}}) +
#include "yuv_shaders.inc"
      ;
}

/// The planes as yuv.wgsl lays them out.
struct PlaneLayout {
  Size frame;
  Size threads{.width = (frame.width + 7) / 8, .height = frame.height / 2};
  std::ptrdiff_t chroma_bytes = 4 * threads.area();
  std::ptrdiff_t bytes = 6 * chroma_bytes;

  [[nodiscard]] Yuv420Frame planes_in(const void* data) const {
    const auto* const y = static_cast<const std::uint8_t*>(data);
    const Size half{.width = frame.width / 2, .height = frame.height / 2};
    return {.y = {y, frame, 8 * threads.width},
            .cb = {y + 4 * chroma_bytes, half, 4 * threads.width},
            .cr = {y + 5 * chroma_bytes, half, 4 * threads.width}};
  }
};

}  // namespace

Result<> stream_yuv(const Device& device, FramePass& pass, Size frame, int count,
                    const std::function<Result<SceneView>(int)>& view_at, const UseYuv& use) {
  assert(count > 0 && frame.width % 2 == 0 && frame.height % 2 == 0);
  const PlaneLayout layout{frame};
  std::array<WGPUBindGroupLayoutEntry, 2> slots{{{.buffer = {.type = WGPUBufferBindingType_ReadOnlyStorage}},
                                                 {.buffer = {.type = WGPUBufferBindingType_Storage}}}};
  const BindGroupLayout slot_layout = compute_layout(device, slots);
  const ComputePipeline convert =
      compute_pipeline(device, slot_layout.get(), compile_wgsl(device, yuv_source(frame)).get(), "convert");
  const Buffer planes = device.create_buffer(layout.bytes, WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc);
  BindGroup bindings;

  std::array<Buffer, frames_in_flight> readbacks;
  std::array<Device::Reading, frames_in_flight> readings;
  for (Buffer& readback : readbacks)
    readback = device.create_buffer(layout.bytes, WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst);

  const auto start = [&](int index) -> Result<> {
    ORIEL_TRY(const SceneView view, view_at(index));
    pass.aim(view, {.width = frame.width, .height = frame.height});
    if (!bindings) {
      const std::array<WGPUBindGroupEntry, 2> entries{
          {{.binding = 0, .buffer = pass.pixels(), .size = WGPU_WHOLE_SIZE},
           {.binding = 1, .buffer = planes.get(), .size = WGPU_WHOLE_SIZE}}};
      const WGPUBindGroupDescriptor descriptor{
          .layout = slot_layout.get(), .entryCount = entries.size(), .entries = entries.data()};
      bindings.reset(wgpuDeviceCreateBindGroup(device.get(), &descriptor));
    }
    WGPUBuffer readback = readbacks.at(index % frames_in_flight).get();
    ORIEL_CHECK(device.submit([&](WGPUCommandEncoder encoder) {
      const ComputePass compute(wgpuCommandEncoderBeginComputePass(encoder, nullptr));
      pass.encode(compute.get());
      wgpuComputePassEncoderSetBindGroup(compute.get(), 0, bindings.get(), 0, nullptr);
      dispatch(compute.get(), convert.get(), layout.threads, yuv_group);
      wgpuComputePassEncoderEnd(compute.get());
      wgpuCommandEncoderCopyBufferToBuffer(encoder, planes.get(), 0, readback, 0, layout.bytes);
    }));
    readings.at(index % frames_in_flight) = device.start_reading(readback, layout.bytes);
    return {};
  };

  for (int index = 0, started = 0; index < count; ++index) {
    while (started < std::min(count, index + frames_in_flight)) ORIEL_CHECK(start(started++));
    Result<> used;
    ORIEL_CHECK(device.finish_reading(readings.at(index % frames_in_flight),
                                      [&](const void* data) { used = use(index, layout.planes_in(data)); }));
    ORIEL_CHECK(used);
  }
  return {};
}

}  // namespace oriel::gpu
