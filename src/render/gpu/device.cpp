#include "render/gpu/device.hpp"

#include <wgpu.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "core/parallel.hpp"
#include "render/gpu/abort_guard.hpp"

namespace oriel::gpu {
namespace {

/// wgpu is left unable to free what it holds, so one loss ends the use of every device in the process.
std::atomic<bool> gpu_was_lost = false;

Result<> check_not_lost() {
  if (!gpu_was_lost) return {};
  return fail(Errc::unavailable,
              "the GPU was lost, as when its driver resets; start the program again, or use --backend cpu");
}

/// For the calls from which wgpu aborts when the device is lost.
Result<> at_risk(const std::function<void()>& call) {
  if (!gpu_was_lost && !returns_without_abort(call)) gpu_was_lost = true;
  return check_not_lost();
}

/// Never released: NVIDIA's driver cannot be found again after some thirty instances have come and gone.
WGPUInstance the_instance() {
  // OpenGL is left out: it needs a display, which a server or container lacks.
  const WGPUInstanceExtras extras{.chain = {.sType = static_cast<WGPUSType>(WGPUSType_InstanceExtras)},
                                  .backends = WGPUInstanceBackend_Primary,
                                  .flags = WGPUInstanceFlag_DiscardHalLabels};
  const WGPUInstanceDescriptor descriptor{.nextInChain = &extras.chain};
  static WGPUInstanceImpl* const instance = wgpuCreateInstance(&descriptor);
  return instance;
}

struct Candidate {
  Adapter handle;
  GpuAdapter adapter;
  WGPUAdapterType type;
};

std::vector<Candidate> candidates() {
  WGPUInstance instance = the_instance();
  std::vector<WGPUAdapter> handles(wgpuInstanceEnumerateAdapters(instance, nullptr, nullptr));
  wgpuInstanceEnumerateAdapters(instance, nullptr, handles.data());
  std::vector<Candidate> found;
  for (WGPUAdapter handle : handles) {
    WGPUAdapterInfo info{};
    wgpuAdapterGetInfo(handle, &info);
    found.push_back({.handle = Adapter(handle),
                     .adapter = {.name = std::string(from_wgpu(info.device)),
                                 .software = info.adapterType == WGPUAdapterType_CPU},
                     .type = info.adapterType});
    wgpuAdapterInfoFreeMembers(info);
  }
  // The types are numbered discrete, integrated, software, unknown.
  std::ranges::stable_sort(found, {},
                           [](const Candidate& c) { return std::pair(c.adapter.software, c.type); });
  return found;
}

/// wgpu's reports run over several lines.
std::string one_line(std::string_view text) {
  std::string line;
  for (const char c : text) {
    const bool blank = c == '\n' || c == ' ';
    if (!blank || (!line.empty() && line.back() != ' ')) line += blank ? ' ' : c;
  }
  return line;
}

}  // namespace

Result<std::shared_ptr<Device>> Device::open(bool accept_software) {
  const std::vector<Candidate> found = candidates();
  if (found.empty() || (found.front().adapter.software && !accept_software))
    return fail(Errc::unavailable, "no GPU was found; install its Vulkan driver, or use --backend cpu");
  return open_on(found.front().handle.get(), found.front().adapter);
}

Result<std::shared_ptr<Device>> Device::open_software() {
  const std::vector<Candidate> found = candidates();
  if (found.empty())
    return fail(
        Errc::unavailable,
        "3D models are drawn with Vulkan, and no driver was found; install the GPU's, or Mesa's lavapipe");
  const Candidate& chosen = found.back().adapter.software ? found.back() : found.front();
  return open_on(chosen.handle.get(), chosen.adapter);
}

Result<std::shared_ptr<Device>> Device::open_on(WGPUAdapter adapter, GpuAdapter description) {
  ORIEL_CHECK(check_not_lost());
  auto self = std::make_shared<Device>();
  self->adapter_ = std::move(description);
  wgpuAdapterGetLimits(adapter, &self->limits_);
  const WGPUFeatureName timestamps = WGPUFeatureName_TimestampQuery;
  const WGPUDeviceDescriptor descriptor{
      .requiredFeatureCount = wgpuAdapterHasFeature(adapter, timestamps) != 0 ? 1U : 0U,
      .requiredFeatures = &timestamps,
      .requiredLimits = &self->limits_,
      .deviceLostCallbackInfo = {.mode = WGPUCallbackMode_AllowSpontaneous,
                                 .callback = [](const WGPUDevice*, WGPUDeviceLostReason reason,
                                                WGPUStringView message, void* device,
                                                void*) { record_loss(reason, message, device); },
                                 .userdata1 = self.get()},
      .uncapturedErrorCallbackInfo = {.callback = [](const WGPUDevice*, WGPUErrorType, WGPUStringView message,
                                                     void* device, void*) { record_fault(message, device); },
                                      .userdata1 = self.get()}};
  // wgpu-native calls back before it returns.
  wgpuAdapterRequestDevice(
      adapter, &descriptor,
      {.mode = WGPUCallbackMode_AllowSpontaneous,
       .callback =
           [](WGPURequestDeviceStatus, WGPUDevice opened, WGPUStringView message, void* device, void*) {
             static_cast<Device*>(device)->device_.reset(opened);
             if (opened == nullptr) record_fault(message, device);
           },
       .userdata1 = self.get()});
  ORIEL_CHECK(self->status());
  self->queue_.reset(wgpuDeviceGetQueue(self->get()));
  return self;
}

void Device::record_fault(WGPUStringView message, void* device) {
  auto& self = *static_cast<Device*>(device);
  const std::scoped_lock lock(self.fault_mutex_);
  if (self.fault_.empty())
    self.fault_ = from_wgpu(message).empty() ? "no reason given" : one_line(from_wgpu(message));
}

void Device::record_loss(WGPUDeviceLostReason reason, WGPUStringView message, void* device) {
  record_fault(message, device);
  if (reason != WGPUDeviceLostReason_Destroyed) gpu_was_lost = true;
}

Device::~Device() {
  // Closing waits for the device. A lost one is left open.
  WGPUQueue queue = queue_.release();
  WGPUDevice device = device_.release();
  std::ignore = at_risk([&] {
    if (queue != nullptr) wgpuQueueRelease(queue);
    if (device != nullptr) wgpuDeviceRelease(device);
  });
}

Result<> Device::status() const {
  ORIEL_CHECK(check_not_lost());
  const std::scoped_lock lock(fault_mutex_);
  if (fault_.empty()) return {};
  return fail(Errc::unavailable, "the GPU ({}) failed: {}; use --backend cpu", adapter_.name, fault_);
}

Buffer Device::create_buffer(std::uint64_t bytes, WGPUBufferUsage usage) const {
  const WGPUBufferDescriptor descriptor{.usage = usage, .size = bytes};
  return Buffer(wgpuDeviceCreateBuffer(get(), &descriptor));
}

Result<> Device::submit(const std::function<void(WGPUCommandEncoder)>& record) const {
  ORIEL_CHECK(status());
  const CommandEncoder encoder(wgpuDeviceCreateCommandEncoder(get(), nullptr));
  record(encoder.get());
  const CommandBuffer commands(wgpuCommandEncoderFinish(encoder.get(), nullptr));
  ORIEL_CHECK(status());
  WGPUCommandBuffer list = commands.get();
  std::uint64_t index = 0;
  ORIEL_CHECK(at_risk([&] { index = wgpuQueueSubmitForIndex(queue(), 1, &list); }));
  // Another thread may have submitted since.
  for (std::uint64_t last = last_submission_; last < index;)
    last_submission_.compare_exchange_weak(last, index);
  return {};
}

Device::Reading Device::start_reading(WGPUBuffer buffer, std::size_t bytes) const {
  using Flag = std::shared_ptr<std::atomic<bool>>;
  Flag mapped = std::make_shared<std::atomic<bool>>(false);
  // The callback has a share of its own, since a reading may be given up before it comes.
  wgpuBufferMapAsync(buffer, WGPUMapMode_Read, 0, bytes,
                     {.mode = WGPUCallbackMode_AllowSpontaneous,
                      .callback =
                          [](WGPUMapAsyncStatus outcome, WGPUStringView, void* share, void*) {
                            const std::unique_ptr<Flag> flag(static_cast<Flag*>(share));
                            **flag = outcome == WGPUMapAsyncStatus_Success;
                          },
                      .userdata1 = new Flag(mapped)});
  return {.buffer = buffer, .bytes = bytes, .submission = last_submission_, .mapped = std::move(mapped)};
}

Result<> Device::finish_reading(const Reading& reading, const std::function<void(const void*)>& use) const {
  ORIEL_CHECK(at_risk([&] { wgpuDevicePoll(get(), /*wait=*/1, &reading.submission); }));
  ORIEL_CHECK(status());
  if (!*reading.mapped)
    return fail(Errc::unavailable, "the GPU ({}) gave no picture back; use --backend cpu", adapter_.name);
  const void* bytes = nullptr;
  ORIEL_CHECK(at_risk([&] { bytes = wgpuBufferGetConstMappedRange(reading.buffer, 0, reading.bytes); }));
  use(bytes);
  wgpuBufferUnmap(reading.buffer);
  return {};
}

Result<> Device::read(WGPUBuffer buffer, std::size_t bytes,
                      const std::function<void(const void*)>& use) const {
  return finish_reading(start_reading(buffer, bytes), use);
}

Result<> Device::read_picture(WGPUBuffer buffer, ImageView<Rgba8> picture) const {
  return read(buffer, picture.size().area() * sizeof(Rgba8), [&](const void* data) {
    const ImageView<const Rgba8> drawn(static_cast<const Rgba8*>(data), picture.size());
    parallel_for(picture.height(),
                 [&](int y) { std::copy_n(drawn.row(y), picture.width(), picture.row(y)); });
  });
}

}  // namespace oriel::gpu

namespace oriel {

std::vector<GpuAdapter> list_gpu_adapters() {
  std::vector<GpuAdapter> adapters;
  for (gpu::Candidate& candidate : gpu::candidates()) adapters.push_back(std::move(candidate.adapter));
  return adapters;
}

}  // namespace oriel
