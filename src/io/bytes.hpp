#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <string_view>

namespace oriel {

/// The number stored at `offset`, which the caller has checked to lie inside `bytes`.
template <class T>
[[nodiscard]] T load(std::string_view bytes, std::size_t offset, std::endian order) {
  assert(offset + sizeof(T) <= bytes.size());
  std::array<char, sizeof(T)> stored{};
  std::ranges::copy(bytes.substr(offset, sizeof(T)), stored.begin());
  if (order != std::endian::native) std::ranges::reverse(stored);
  return std::bit_cast<T>(stored);
}

}  // namespace oriel
