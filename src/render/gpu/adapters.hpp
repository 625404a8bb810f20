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

}  // namespace oriel
