#include "io/depth/raw_array.hpp"

#include <charconv>
#include <cmath>
#include <iomanip>
#include <istream>
#include <limits>
#include <vector>

#include "core/formatted.hpp"
#include "io/bytes.hpp"
#include "io/depth/thinned_rows.hpp"
#include "io/image/orientation.hpp"
#include "io/input_file.hpp"

namespace oriel {
namespace {

struct SampleType {
  std::string_view code;  ///< NumPy's: 'f', 'i' or 'u', then the size in bytes.
  float (*decode)(std::string_view bytes, std::size_t offset, std::endian order);

  [[nodiscard]] int size() const { return code[1] - '0'; }
};

template <class T>
float decode(std::string_view bytes, std::size_t offset, std::endian order) {
  return static_cast<float>(load<T>(bytes, offset, order));
}

float decode_half(std::string_view bytes, std::size_t offset, std::endian order) {
  const int bits = load<std::uint16_t>(bytes, offset, order);
  const int exponent = (bits >> 10) & 31;
  const int fraction = bits & 1023;
  float magnitude =
      std::ldexp(static_cast<float>(exponent == 0 ? 2 * fraction : 1024 + fraction), exponent - 25);
  if (exponent == 31) magnitude = fraction == 0 ? INFINITY : NAN;
  return bits >= 0x8000 ? -magnitude : magnitude;
}

constexpr SampleType float32{.code = "f4", .decode = decode<float>};
constexpr std::array<SampleType, 11> sample_types{{{"f2", decode_half},
                                                   float32,
                                                   {"f8", decode<double>},
                                                   {"u1", decode<std::uint8_t>},
                                                   {"u2", decode<std::uint16_t>},
                                                   {"u4", decode<std::uint32_t>},
                                                   {"u8", decode<std::uint64_t>},
                                                   {"i1", decode<std::int8_t>},
                                                   {"i2", decode<std::int16_t>},
                                                   {"i4", decode<std::int32_t>},
                                                   {"i8", decode<std::int64_t>}}};

struct Layout {
  std::int64_t width = 0;  ///< As stored.
  std::int64_t height = 0;
  std::int64_t channels = 1;
  SampleType type = float32;
  std::endian order = std::endian::little;
  Orientation orientation;
};

Result<DepthMap> read_samples(std::istream& file, std::string_view name, const Layout& layout) {
  ORIEL_TRY(const Size size, checked_size(name, layout.width, layout.height));
  const std::int64_t pixel_bytes = layout.channels * layout.type.size();
  const auto cut_short = [&] {
    return fail(Errc::bad_file, "{}: is cut short; copy or export it again", name);
  };
  // A header alone must not make us set memory aside.
  const std::streampos start = file.tellg();
  if (file.seekg(0, std::ios::end).tellg() - start < size.area() * pixel_bytes) return cut_short();
  file.seekg(start);

  ThinnedRows rows(size);
  std::string row(size.width * pixel_bytes, '\0');
  for (int y = 0; y < size.height; ++y) {
    if (!file.read(row.data(), std::ssize(row))) return cut_short();
    rows.add(y, [&](int x) { return layout.type.decode(row, x * pixel_bytes, layout.order); });
  }
  return DepthMap{.values = upright(std::move(rows).take(), layout.orientation),
                  .step = layout.type.code.starts_with('f') ? 0.0f : 1.0f};
}

/// What follows `'key':` in the Python dictionary that heads an array.
std::string_view entry(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  const std::size_t start = header.find_first_not_of(": '\"(", colon);
  return start == std::string_view::npos ? std::string_view() : header.substr(start);
}

std::vector<std::int64_t> shape_of(std::string_view header) {
  std::string_view text = entry(header, "shape");
  std::vector<std::int64_t> shape;
  for (std::int64_t length = 0; !text.empty();) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), length);
    if (error != std::errc()) break;
    shape.push_back(length);
    text.remove_prefix(std::min(text.size(), text.find_first_not_of("L, ", end - text.data())));
  }
  return shape;
}

/// The dictionary, or nothing if the file ends first.
std::string read_npy_header(std::istream& file) {
  std::string start(npy_signature.size() + 4, '\0');
  if (!file.read(start.data(), std::ssize(start)) || !start.starts_with(npy_signature)) return {};
  // From version 2 the length has two more bytes, which no array of plain numbers needs.
  if (start[npy_signature.size()] > 1 && (file.get() != 0 || file.get() != 0)) return {};
  std::string header(load<std::uint16_t>(start, npy_signature.size() + 2, std::endian::little), '\0');
  return file.read(header.data(), std::ssize(header)) ? header : std::string();
}

}  // namespace

Result<DepthMap> read_npy(std::istream& file, std::string_view name) {
  const std::string header = read_npy_header(file);
  const std::string_view type_code = entry(header, "descr");
  if (type_code.size() < 4)
    return fail(Errc::bad_file, "{}: has a damaged header; save the array again", name);
  const auto type = std::ranges::find(sample_types, type_code.substr(1, 2), &SampleType::code);
  if (type == sample_types.end() || (type_code[3] != '\'' && type_code[3] != '"'))
    return fail(Errc::bad_file, "{}: does not hold plain numbers; save the array as float32", name);

  std::vector<std::int64_t> shape = shape_of(header);
  while (shape.size() > 2 && shape.front() == 1) shape.erase(shape.begin());
  const bool by_columns = entry(header, "fortran_order").starts_with("True");
  const bool has_channels = shape.size() == 3 && (shape[2] == 1 || shape[2] == 3 || shape[2] == 4);
  if (shape.size() != 2 && !has_channels)
    return fail(Errc::bad_file, "{}: is not one map; save an array of shape (height, width)", name);

  // Stored by columns, the first channel comes whole before the others.
  return read_samples(file, name,
                      {.width = shape[by_columns ? 0 : 1],
                       .height = shape[by_columns ? 1 : 0],
                       .channels = has_channels && !by_columns ? shape[2] : 1,
                       .type = *type,
                       .order = type_code[0] == '>' ? std::endian::big : std::endian::little,
                       .orientation = {.transpose = by_columns}});
}

void write_npy(std::ostream& file, const Image<float>& values) {
  constexpr char header_size = 118;  // The data then starts at a multiple of 64.
  const std::string header =
      formatted("{{'descr': '{}f4', 'fortran_order': False, 'shape': ({}, {}), }}",
                std::endian::native == std::endian::little ? '<' : '>', values.height(), values.width());
  file << npy_signature << '\1' << '\0' << header_size << '\0'
       << formatted("{:{}}\n", header, header_size - 1);
  file.write(reinterpret_cast<const char*>(values.row(0)),
             static_cast<std::streamsize>(values.pixels().size_bytes()));
}

Result<DepthMap> read_pfm(std::istream& file, std::string_view name) {
  Layout layout{.orientation = {.mirror_y = true}};
  std::string signature;
  double scale = 0;  // Only its sign is used: writers disagree on what the size means.
  file.imbue(std::locale::classic());
  file >> std::setw(3) >> signature >> layout.width >> layout.height >> scale;
  if (file.get() == '\r' && file.peek() == '\n') file.get();
  if (!file || (signature != "Pf" && signature != "PF") || scale == 0)
    return fail(Errc::bad_file, "{}: has a damaged header; copy or export it again", name);
  layout.channels = signature == "PF" ? 3 : 1;
  layout.order = scale < 0 ? std::endian::little : std::endian::big;
  return read_samples(file, name, layout);
}

}  // namespace oriel
