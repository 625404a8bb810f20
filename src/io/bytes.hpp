#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <concepts>
#include <cstdint>
#include <string>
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

/// The reverse of `load`.
template <class T>
[[nodiscard]] std::string big_endian(T number) {
  auto stored = std::bit_cast<std::array<char, sizeof(T)>>(number);
  if (std::endian::native != std::endian::big) std::ranges::reverse(stored);
  return {stored.begin(), stored.end()};
}

/// For the fields of a file, which the caller has checked to be wide enough.
[[nodiscard]] std::string big_endian16(std::integral auto number) {
  return big_endian(static_cast<std::uint16_t>(number));
}
[[nodiscard]] std::string big_endian32(std::integral auto number) {
  return big_endian(static_cast<std::uint32_t>(number));
}

}  // namespace oriel
