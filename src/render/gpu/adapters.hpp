#pragma once

#include <string>
#include <vector>

#include "oriel/result.hpp"

namespace oriel {

struct GpuAdapter {
  std::string name;
  bool software = false;  ///< Runs on the CPU, as lavapipe does.
};

/// Best first. Empty on a machine with no driver.
[[nodiscard]] std::vector<GpuAdapter> list_gpu_adapters();

/// wgpu-native aborts the process when a GPU is lost in mid-frame. The handler runs first, on the thread
/// that found out, so that a program can tidy up and exit in its own way. This takes over SIGABRT.
using GpuLossHandler = void (*)(const Error& error);
void on_gpu_loss(GpuLossHandler handler);

}  // namespace oriel
