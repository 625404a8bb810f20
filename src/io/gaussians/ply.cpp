#include "io/gaussians/ply.hpp"

#include <charconv>

#include "core/formatted.hpp"
#include "io/bytes.hpp"
#include "io/gaussians/stored.hpp"

namespace oriel::gaussian_io {
namespace {

template <class T>
double read_as(std::string_view bytes, std::size_t offset, std::endian order) {
  return load<T>(bytes, offset, order);
}

struct PlyType {
  std::string_view name, sized_name;
  std::size_t bytes;
  decltype(PlyProperty::read) read;
  float white;
};

constexpr auto ply_types = std::to_array<PlyType>({{"char", "int8", 1, read_as<std::int8_t>, 127},
                                                   {"uchar", "uint8", 1, read_as<std::uint8_t>, 255},
                                                   {"short", "int16", 2, read_as<std::int16_t>, 255},
                                                   {"ushort", "uint16", 2, read_as<std::uint16_t>, 65535},
                                                   {"int", "int32", 4, read_as<std::int32_t>, 255},
                                                   {"uint", "uint32", 4, read_as<std::uint32_t>, 255},
                                                   {"float", "float32", 4, read_as<float>, 1},
                                                   {"double", "float64", 8, read_as<double>, 1}});

/// Takes it off the front of `text`. Empty at the end.
std::string_view next_word(std::string_view& text) {
  constexpr std::string_view blanks = " \t\r\n";
  text = slice(text, text.find_first_not_of(blanks));
  const std::string_view word = text.substr(0, text.find_first_of(blanks));
  text.remove_prefix(word.size());
  return word;
}

template <class Number>
bool parse_number(std::string_view word, Number& number) {
  if (word.starts_with('+')) word.remove_prefix(1);
  const char* const end = std::to_address(word.end());
  const auto [stop, error] = std::from_chars(std::to_address(word.begin()), end, number);
  return error == std::errc() && stop == end;
}

bool add_property(std::string_view line, PlyElement& element) {
  std::string_view type_name = next_word(line);
  const bool is_list = type_name == "list";
  if (is_list) type_name = next_word(line);
  for (const PlyType& type : ply_types) {
    if (type.name != type_name && type.sized_name != type_name) continue;
    element.has_lists |= is_list;
    element.properties.push_back({.name = std::string(is_list ? "" : next_word(line)),
                                  .offset = element.row_bytes,
                                  .read = type.read,
                                  .white = type.white});
    element.row_bytes += type.bytes;
    return true;
  }
  return false;
}

/// Rewrites the elements as tables of doubles, and gives their bytes.
Result<std::string_view> parse_text_rows(std::string_view name, std::string_view text, Ply& ply,
                                         std::vector<double>& parsed) {
  for (PlyElement& element : ply.elements) {
    for (std::uint64_t i = 0; i < element.count * element.properties.size(); ++i)
      if (!parse_number(next_word(text), parsed.emplace_back()))
        return damaged(name,
                       formatted("row {} of a table lacks a number", i / element.properties.size() + 1));
    element.order = std::endian::native;
    element.row_bytes = 0;
    for (PlyProperty& property : element.properties) {
      property.offset = std::exchange(element.row_bytes, element.row_bytes + sizeof(double));
      property.read = read_as<double>;
    }
  }
  return std::string_view(reinterpret_cast<const char*>(parsed.data()), parsed.size() * sizeof(double));
}

}  // namespace

const PlyProperty* PlyElement::property(std::string_view called) const {
  const auto found = std::ranges::find(properties, called, &PlyProperty::name);
  return found == properties.end() ? nullptr : &*found;
}

const PlyElement* Ply::element(std::string_view called) const {
  const auto found = std::ranges::find(elements, called, &PlyElement::name);
  return found == elements.end() ? nullptr : &*found;
}

std::uint64_t Ply::count_of(std::string_view called) const {
  const PlyElement* const found = element(called);
  return found == nullptr ? 0 : found->count;
}

Result<Ply> parse_ply_header(std::string_view name, std::string_view start) {
  if (!start.starts_with("ply")) return fail(Errc::bad_file, "{}: is not a PLY file; export it again", name);
  start = start.substr(0, max_ply_header_bytes);
  Ply ply;
  std::string_view format;
  for (int number = 1;; ++number) {
    const std::size_t end = start.find('\n', ply.header_bytes);
    if (end == std::string_view::npos) return damaged(name, "its header has no end");
    std::string_view line = start.substr(ply.header_bytes, end - ply.header_bytes);
    ply.header_bytes = end + 1;
    const std::string_view keyword = next_word(line);
    if (keyword == "end_header") break;
    bool sound = true;
    if (keyword == "format") {
      format = next_word(line);
    } else if (keyword == "element") {
      PlyElement& element = ply.elements.emplace_back(std::string(next_word(line)));
      sound = parse_number(next_word(line), element.count);
    } else if (keyword == "property") {
      sound = !ply.elements.empty() && add_property(line, ply.elements.back());
    }
    if (!sound) return damaged(name, formatted("line {} of its header cannot be read", number));
  }
  ply.is_text = format == "ascii";
  if (format == "binary_big_endian")
    for (PlyElement& element : ply.elements) element.order = std::endian::big;
  else if (!ply.is_text && format != "binary_little_endian")
    return damaged(name, "its header names no known format");
  return ply;
}

Result<> check_ply_size(std::string_view name, const Ply& ply, std::size_t size) {
  // A number in text takes a digit and a space, but the last needs no space.
  std::size_t left = size - ply.header_bytes + (ply.is_text ? 1 : 0);
  for (const PlyElement& element : ply.elements) {
    const std::size_t row_bytes = ply.is_text ? 2 * element.properties.size() : element.row_bytes;
    if (element.count > left / std::max<std::size_t>(row_bytes, 1))
      return damaged(name, formatted("it ends before the last of {} rows", element.count));
    left -= element.count * row_bytes;
  }
  return {};
}

Result<> find_ply_rows(std::string_view name, std::string_view bytes, Ply& ply, std::vector<double>& parsed) {
  ORIEL_CHECK(check_ply_size(name, ply, bytes.size()));
  const auto is_ragged = [](const PlyElement& element) { return element.has_lists && element.count > 0; };
  ply.elements.erase(std::ranges::find_if(ply.elements, is_ragged), ply.elements.end());
  bytes.remove_prefix(ply.header_bytes);
  if (ply.is_text) {
    ORIEL_TRY(bytes, parse_text_rows(name, bytes, ply, parsed));
  }
  for (PlyElement& element : ply.elements) {
    element.rows = bytes.substr(0, element.count * element.row_bytes);
    bytes.remove_prefix(element.rows.size());
  }
  return {};
}

}  // namespace oriel::gaussian_io
