#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

namespace oriel {

/// Keeps blocks of memory for reuse. A block is spare once nobody else holds it. Any thread may call it.
class Pool {
 public:
  using Allocate = std::function<std::shared_ptr<void>(std::size_t bytes)>;

  /// What a request for `bytes` gets: up to an eighth more, so that similar requests share blocks.
  [[nodiscard]] static std::size_t block_bytes(std::size_t bytes);

  /// A spare block of this `kind`, or else a new one. What it holds is unspecified.
  [[nodiscard]] std::shared_ptr<void> take(std::size_t bytes, std::uint64_t kind, const Allocate& allocate);
  /// The same for the host's memory.
  [[nodiscard]] std::shared_ptr<void> take(std::size_t bytes);

 private:
  struct Block {
    std::uint64_t kind;
    std::size_t bytes;
    std::shared_ptr<void> memory;
  };

  std::mutex mutex_;
  std::vector<Block> blocks_;  ///< The most recently taken comes first.
};

}  // namespace oriel
