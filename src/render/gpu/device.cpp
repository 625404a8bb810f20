#include "render/gpu/device.hpp"

#include <wgpu.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "render/gpu/abort_guard.hpp"

namespace oriel::gpu {
namespace {

/// A batch is submitted once it has this many slots of uniforms. A dispatch adds far fewer than as many
/// again.
constexpr std::size_t batch_uniform_bytes = 512 * Device::uniform_slot_bytes;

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

SharedBuffer take_buffer(Pool& pool, const Device& device, std::size_t bytes, WGPUBufferUsage usage) {
  return std::static_pointer_cast<Buffer::element_type>(pool.take(
      bytes, usage, [&](std::size_t size) { return SharedBuffer(device.create_buffer(size, usage)); }));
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
  std::vector<WGPUFeatureName> features;
  const auto take = [&](auto feature) {
    const auto name = static_cast<WGPUFeatureName>(feature);
    const bool has = wgpuAdapterHasFeature(adapter, name) != 0;
    if (has) features.push_back(name);
    return has;
  };
  take(WGPUFeatureName_TimestampQuery);
  // The second lets them be drawn into.
  self->has_deep_textures_ = take(WGPUNativeFeature_TextureFormat16bitNorm) &&
                             take(WGPUNativeFeature_TextureAdapterSpecificFormatFeatures);
  const WGPUDeviceDescriptor descriptor{
      .requiredFeatureCount = features.size(),
      .requiredFeatures = features.data(),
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
  self->batch_.uniform_buffer =
      self->create_buffer(2 * batch_uniform_bytes, WGPUBufferUsage_Uniform | WGPUBufferUsage_CopyDst);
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
  end_compute_pass();
  encoder_.reset();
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

SharedBuffer Device::spare_buffer(std::size_t bytes) {
  return take_buffer(spare_buffers_, *this, bytes,
                     WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst);
}

bool Device::can_bind(std::size_t bytes) const {
  return Pool::block_bytes(bytes) <= std::min(limits_.maxStorageBufferBindingSize, limits_.maxBufferSize);
}

WGPUBindGroupEntry ComputeBatch::add_uniforms(std::span<const std::byte> bytes) {
  const std::size_t offset = uniforms.size();
  uniforms.insert(uniforms.end(), bytes.begin(), bytes.end());
  uniforms.resize(offset + Device::uniform_slot_bytes);
  return {.buffer = uniform_buffer.get(), .offset = offset, .size = bytes.size()};
}

WGPUCommandEncoder Device::open_encoder() {
  if (!encoder_) encoder_.reset(wgpuDeviceCreateCommandEncoder(get(), nullptr));
  return encoder_.get();
}

void Device::end_compute_pass() {
  if (const ComputePass pass = std::move(batch_.pass)) wgpuComputePassEncoderEnd(pass.get());
}

Result<> Device::record(const std::function<void(WGPUCommandEncoder)>& encode) {
  ORIEL_CHECK(status());
  const std::scoped_lock lock(commands_mutex_);
  end_compute_pass();
  encode(open_encoder());
  return status();
}

Result<> Device::compute(const std::function<void(ComputeBatch&)>& encode) {
  ORIEL_CHECK(status());
  const std::scoped_lock lock(commands_mutex_);
  if (!batch_.pass) batch_.pass.reset(wgpuCommandEncoderBeginComputePass(open_encoder(), nullptr));
  encode(batch_);
  return batch_.uniforms.size() < batch_uniform_bytes ? status() : submit_commands();
}

Result<> Device::submit_commands() {
  ORIEL_CHECK(status());
  if (!encoder_) return {};
  end_compute_pass();
  if (!batch_.uniforms.empty())
    wgpuQueueWriteBuffer(queue(), batch_.uniform_buffer.get(), 0, batch_.uniforms.data(),
                         batch_.uniforms.size());
  batch_.uniforms.clear();
  const CommandEncoder encoder = std::move(encoder_);
  const CommandBuffer commands(wgpuCommandEncoderFinish(encoder.get(), nullptr));
  // wgpu aborts on submitting faulty work.
  ORIEL_CHECK(status());
  WGPUCommandBuffer list = commands.get();
  return at_risk([&] { last_submission_ = wgpuQueueSubmitForIndex(queue(), 1, &list); });
}

Result<> Device::flush() {
  const std::scoped_lock lock(commands_mutex_);
  return submit_commands();
}

Result<> Device::submit(const std::function<void(WGPUCommandEncoder)>& encode) {
  return record(encode).and_then([&] { return flush(); });
}

Result<std::shared_ptr<Reading>> Device::start_reading(WGPUBuffer buffer, std::size_t start,
                                                       std::size_t bytes) {
  SharedBuffer staging =
      take_buffer(spare_buffers_, *this, bytes, WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst);
  ORIEL_CHECK(submit([&](WGPUCommandEncoder encoder) {
    wgpuCommandEncoderCopyBufferToBuffer(encoder, buffer, start, staging.get(), 0, bytes);
  }));
  return std::make_shared<Reading>(shared_from_this(), std::move(staging), bytes, last_submission_);
}

Reading::Reading(std::shared_ptr<Device> device, SharedBuffer buffer, std::size_t bytes,
                 std::uint64_t submission)
    : device_(std::move(device)),
      buffer_(std::move(buffer)),
      bytes_(bytes),
      submission_(submission),
      outcome_(std::make_shared<std::atomic<WGPUMapAsyncStatus>>()) {
  using Share = decltype(outcome_);
  // The callback has a share of its own, since on a lost device it may come after the reading has gone.
  wgpuBufferMapAsync(
      buffer_.get(), WGPUMapMode_Read, 0, bytes_,
      {.mode = WGPUCallbackMode_AllowSpontaneous,
       .callback = [](WGPUMapAsyncStatus outcome, WGPUStringView, void* share,
                      void*) { **std::unique_ptr<Share>(static_cast<Share*>(share)) = outcome; },
       .userdata1 = new Share(outcome_)});
}

Reading::~Reading() {
  // The buffer cannot be used again until its mapping is over.
  if (buffer_) std::ignore = finish([](const std::byte*) {});
}

Result<> Reading::finish(const std::function<void(const std::byte*)>& use) {
  const SharedBuffer buffer = std::move(buffer_);
  // Another thread's poll may have taken the callback, and not yet have run it.
  while (*outcome_ == WGPUMapAsyncStatus{}) {
    ORIEL_CHECK(at_risk([&] { wgpuDevicePoll(device_->get(), /*wait=*/1, &submission_); }));
    ORIEL_CHECK(device_->status());
  }
  ORIEL_CHECK(device_->status());
  if (*outcome_ != WGPUMapAsyncStatus_Success)
    return fail(Errc::unavailable, "the GPU ({}) gave no picture back; use --backend cpu",
                device_->adapter().name);
  const void* bytes = nullptr;
  ORIEL_CHECK(at_risk([&] { bytes = wgpuBufferGetConstMappedRange(buffer.get(), 0, bytes_); }));
  use(static_cast<const std::byte*>(bytes));
  wgpuBufferUnmap(buffer.get());
  return {};
}

}  // namespace oriel::gpu

namespace oriel {

std::vector<GpuAdapter> list_gpu_adapters() {
  std::vector<GpuAdapter> adapters;
  for (gpu::Candidate& candidate : gpu::candidates()) adapters.push_back(std::move(candidate.adapter));
  return adapters;
}

}  // namespace oriel
