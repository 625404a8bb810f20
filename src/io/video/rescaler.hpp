#pragma once

#include <memory>

#include "oriel/image.hpp"
#include "oriel/result.hpp"

namespace oriel {

/// Resizes one picture after another, and keeps its filters while the sizes stay the same. All have one
/// precision.
class Rescaler {
 public:
  Rescaler();
  Rescaler(Rescaler&&) noexcept;
  Rescaler& operator=(Rescaler&&) noexcept;
  ~Rescaler();

  /// The result is `picture` itself if that has the size, and otherwise lasts until the next call.
  [[nodiscard]] Result<ImageView<const Rgba8>> operator()(ImageView<const Rgba8> picture, Size size);
  [[nodiscard]] Result<ImageView<const Rgba16>> operator()(ImageView<const Rgba16> picture, Size size);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace oriel
