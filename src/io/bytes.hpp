#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <string_view>

namespace oriel {

/// As much of the range as lies inside `bytes`.
[[nodiscard]] inline std::string_view slice(std::string_view bytes, std::size_t offset,
                                            std::size_t length = std::string_view::npos) {
  return bytes.substr(std::min(offset, bytes.size()), length);
}

/// The number stored at `offset`, which the caller has checked to lie inside `bytes`.
template <class T>
[[nodiscard]] T load(std::string_view bytes, std::size_t offset, std::endian order) {
  assert(offset + sizeof(T) <= bytes.size());
  std::array<char, sizeof(T)> stored{};
  std::copy_n(&bytes[offset], sizeof(T), stored.begin());
  if (order != std::endian::native) std::ranges::reverse(stored);
  return std::bit_cast<T>(stored);
}

}  // namespace oriel
