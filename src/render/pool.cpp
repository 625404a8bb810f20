#include "render/pool.hpp"

#include <algorithm>
#include <bit>
#include <ranges>

namespace oriel {
namespace {

// Allocating frees the spares past either limit. A 4K clip with every effect stays within them.
constexpr int max_spare_blocks = 24;
constexpr std::size_t max_spare_bytes = std::size_t{512} << 20;

}  // namespace

std::size_t Pool::block_bytes(std::size_t bytes) {
  const std::size_t step = std::max<std::size_t>(std::bit_floor(bytes) / 8, 256);
  return (bytes + step - 1) / step * step;
}

std::shared_ptr<void> Pool::take(std::size_t bytes, std::uint64_t kind, const Allocate& allocate) {
  bytes = block_bytes(bytes);
  const auto is_spare = [](const Block& block) { return block.memory.use_count() == 1; };
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find_if(blocks_, [&](const Block& block) {
    return block.kind == kind && block.bytes == bytes && is_spare(block);
  });
  if (found != blocks_.end()) {
    std::rotate(blocks_.begin(), found, found + 1);
    return blocks_.front().memory;
  }
  int spares = 0;
  std::size_t spare_bytes = 0;
  for (Block& block : blocks_ | std::views::filter(is_spare)) {
    spare_bytes += block.bytes;
    if (++spares > max_spare_blocks || spare_bytes > max_spare_bytes) block.memory.reset();
  }
  std::erase_if(blocks_, [](const Block& block) { return !block.memory; });
  return blocks_.insert(blocks_.begin(), {.kind = kind, .bytes = bytes, .memory = allocate(bytes)})->memory;
}

std::shared_ptr<void> Pool::take(std::size_t bytes) {
  return take(bytes, 0, [](std::size_t size) {
    return std::shared_ptr<void>(::operator new(size), [](void* memory) { ::operator delete(memory); });
  });
}

}  // namespace oriel
