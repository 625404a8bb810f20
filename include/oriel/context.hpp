#pragma once

#include <memory>

#include "oriel/visibility.hpp"

namespace oriel {

/// Keeps what is slow to open and serves any number of inputs: the GPU, loaded networks and the listings of
/// folders. Give one to several calls and they share these, from any thread. Copies share them too. A folder
/// is listed once, so a depth map that is saved later is found only by a new context.
class ORIEL_API Context {
 public:
  Context();

  // For Oriel's own use.
  struct Impl;
  [[nodiscard]] Impl& impl() const { return *impl_; }

 private:
  std::shared_ptr<Impl> impl_;
};

}  // namespace oriel
