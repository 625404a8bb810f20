#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string>

#include "oriel/image.hpp"
#include "oriel/result.hpp"
#include "render/gpu/adapters.hpp"
#include "render/gpu/handle.hpp"

namespace oriel::gpu {

/// An open GPU. WebGPU reports faults late and through callbacks; the first is kept here.
class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  /// Opens the best adapter. Fails with Errc::unavailable if there is none.
  [[nodiscard]] static Result<std::shared_ptr<Device>> open(bool accept_software);
  /// For work that has no CPU version: a software driver, or failing that the best adapter.
  [[nodiscard]] static Result<std::shared_ptr<Device>> open_software();

  [[nodiscard]] WGPUDevice get() const { return device_.get(); }
  [[nodiscard]] WGPUQueue queue() const { return queue_.get(); }
  [[nodiscard]] const GpuAdapter& adapter() const { return adapter_; }
  [[nodiscard]] const WGPULimits& limits() const { return limits_; }

  /// Whether everything so far has worked.
  [[nodiscard]] Result<> status() const;

  [[nodiscard]] Buffer create_buffer(std::uint64_t bytes, WGPUBufferUsage usage) const;

  /// Submits what `record` encodes. wgpu aborts on submitting faulty work, so that is caught first.
  [[nodiscard]] Result<> submit(const std::function<void(WGPUCommandEncoder)>& record) const;

  /// The start of a mappable buffer, on its way to the host.
  struct Reading {
    WGPUBuffer buffer = nullptr;
    std::size_t bytes = 0;
    std::uint64_t submission = 0;
    std::shared_ptr<std::atomic<bool>> mapped;
  };
  /// Asks for the buffer as the work submitted so far leaves it. More may be submitted meanwhile.
  [[nodiscard]] Reading start_reading(WGPUBuffer buffer, std::size_t bytes) const;
  /// Waits for it, and lends it to `use`.
  [[nodiscard]] Result<> finish_reading(const Reading& reading,
                                        const std::function<void(const void*)>& use) const;
  /// Both at once.
  [[nodiscard]] Result<> read(WGPUBuffer buffer, std::size_t bytes,
                              const std::function<void(const void*)>& use) const;
  /// The same for a buffer of pixels with no gap between rows, which are copied into `picture`.
  [[nodiscard]] Result<> read_picture(WGPUBuffer buffer, ImageView<Rgba8> picture) const;

 private:
  [[nodiscard]] static Result<std::shared_ptr<Device>> open_on(WGPUAdapter adapter, GpuAdapter description);
  static void record_fault(WGPUStringView message, void* device);
  static void record_loss(WGPUDeviceLostReason reason, WGPUStringView message, void* device);

  // Declared first, since releasing the device may still report to them.
  mutable std::mutex fault_mutex_;
  std::string fault_;

  mutable std::atomic<std::uint64_t> last_submission_ = 0;
  GpuAdapter adapter_;
  WGPULimits limits_{};
  LogicalDevice device_;
  Queue queue_;
};

}  // namespace oriel::gpu
