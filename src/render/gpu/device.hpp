#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "oriel/result.hpp"
#include "render/gpu/adapters.hpp"
#include "render/gpu/handle.hpp"
#include "render/pool.hpp"

namespace oriel::gpu {

class Reading;

struct Kernel {
  BindGroupLayout layout;
  ComputePipeline pipeline;
};

struct Program {
  ShaderModule module;
  std::map<std::string, Kernel> kernels;
};

/// The compute work that is recorded and not yet submitted, and the kernels compiled so far.
struct ComputeBatch {
  std::map<std::string, Program> programs;
  ComputePass pass;
  Buffer uniform_buffer;
  std::vector<std::byte> uniforms;

  [[nodiscard]] WGPUBindGroupEntry add_uniforms(std::span<const std::byte> bytes);
};

/// An open GPU, for any number of threads. Work is gathered into one list of commands, since each submission
/// costs as much as a small kernel. WebGPU reports faults late and through callbacks; the first is kept here.
class Device : public std::enable_shared_from_this<Device> {
 public:
  /// Uniforms are aligned to this on any device.
  static constexpr std::size_t uniform_slot_bytes = 256;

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
  [[nodiscard]] bool has_deep_textures() const { return has_deep_textures_; }
  [[nodiscard]] const WGPULimits& limits() const { return limits_; }

  /// Whether everything so far has worked.
  [[nodiscard]] Result<> status() const;

  [[nodiscard]] Buffer create_buffer(std::uint64_t bytes, WGPUBufferUsage usage) const;

  /// For kernels and copies. Commands run in order, so it may be let go as soon as its last use is recorded.
  [[nodiscard]] SharedBuffer spare_buffer(std::size_t bytes);
  [[nodiscard]] bool can_bind(std::size_t bytes) const;

  /// Each adds to the commands. `encode` must not call another of these.
  [[nodiscard]] Result<> record(const std::function<void(WGPUCommandEncoder)>& encode);
  [[nodiscard]] Result<> compute(const std::function<void(ComputeBatch&)>& encode);
  /// Submits the commands. A write through the queue overtakes those that are still here, so call this before
  /// writing to something that they use.
  [[nodiscard]] Result<> flush();
  /// `record`, then `flush`.
  [[nodiscard]] Result<> submit(const std::function<void(WGPUCommandEncoder)>& encode);

  /// Asks for part of a buffer as the commands so far leave it. More may be submitted meanwhile.
  [[nodiscard]] Result<std::shared_ptr<Reading>> start_reading(WGPUBuffer buffer, std::size_t start,
                                                               std::size_t bytes);

 private:
  [[nodiscard]] static Result<std::shared_ptr<Device>> open_on(WGPUAdapter adapter, GpuAdapter description);
  static void record_fault(WGPUStringView message, void* device);
  static void record_loss(WGPUDeviceLostReason reason, WGPUStringView message, void* device);

  // These require `commands_mutex_`.
  WGPUCommandEncoder open_encoder();
  void end_compute_pass();
  Result<> submit_commands();

  // Declared first, since releasing the device may still report to them.
  mutable std::mutex fault_mutex_;
  std::string fault_;

  GpuAdapter adapter_;
  bool has_deep_textures_ = false;
  WGPULimits limits_{};
  LogicalDevice device_;
  Queue queue_;
  Pool spare_buffers_;

  std::mutex commands_mutex_;
  CommandEncoder encoder_;
  ComputeBatch batch_;
  std::atomic<std::uint64_t> last_submission_ = 0;
};

/// Bytes on their way to the host.
class Reading {
 public:
  Reading(std::shared_ptr<Device> device, SharedBuffer buffer, std::size_t bytes, std::uint64_t submission);
  Reading(const Reading&) = delete;
  Reading& operator=(const Reading&) = delete;
  ~Reading();

  /// Waits for them, and lends them to `use`. Call it once.
  [[nodiscard]] Result<> finish(const std::function<void(const std::byte*)>& use);

 private:
  std::shared_ptr<Device> device_;
  SharedBuffer buffer_;
  std::size_t bytes_;
  std::uint64_t submission_;
  std::shared_ptr<std::atomic<WGPUMapAsyncStatus>> outcome_;
};

}  // namespace oriel::gpu
