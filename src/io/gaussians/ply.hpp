#pragma once

// The tables of a PLY file, in text or in either byte order.

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "oriel/result.hpp"

namespace oriel::gaussian_io {

inline constexpr std::size_t max_ply_header_bytes = 65'536;

struct PlyProperty {
  std::string name;
  std::size_t offset = 0;
  double (*read)(std::string_view bytes, std::size_t offset, std::endian order) = nullptr;
  float white = 1;  ///< What a colour of this type runs up to.
};

struct PlyElement {
  std::string name;
  std::uint64_t count = 0;
  std::vector<PlyProperty> properties;
  bool has_lists = false;
  std::size_t row_bytes = 0;  ///< With any lists empty.
  std::endian order = std::endian::little;
  std::string_view rows;  ///< Empty until `find_ply_rows`.

  /// Null if it has none of that name.
  [[nodiscard]] const PlyProperty* property(std::string_view called) const;
  [[nodiscard]] double at(std::size_t row, const PlyProperty& column) const {
    return column.read(rows, row * row_bytes + column.offset, order);
  }
};

struct Ply {
  bool is_text = false;
  std::size_t header_bytes = 0;
  std::vector<PlyElement> elements;

  /// Null if it has none of that name.
  [[nodiscard]] const PlyElement* element(std::string_view called) const;
  [[nodiscard]] std::uint64_t count_of(std::string_view called) const;
};

[[nodiscard]] Result<Ply> parse_ply_header(std::string_view name, std::string_view start);

/// Fails if a file of `size` bytes is too short for what its header promises.
[[nodiscard]] Result<> check_ply_size(std::string_view name, const Ply& ply, std::size_t size);

/// Points the elements at their rows, and drops the first that has lists and all after it. The numbers of a
/// text file are put in `parsed`.
[[nodiscard]] Result<> find_ply_rows(std::string_view name, std::string_view bytes, Ply& ply,
                                     std::vector<double>& parsed);

}  // namespace oriel::gaussian_io
