// Niantic's SPZ. Each attribute of all the Gaussians is stored together: up to version 3 in one gzip stream,
// and in version 4 in a Zstandard stream each.

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include <numbers>
#include <numeric>

#include "io/bytes.hpp"
#include "io/gaussians/stored.hpp"

namespace oriel::gaussian_io {
namespace {

constexpr std::string_view spz_magic = "NGSP";
constexpr std::size_t spz_header_bytes = 16;

struct SpzHeader {
  std::uint32_t version;
  std::size_t count;
  std::size_t stored_terms;
  int fraction_bits;
  bool antialiased;

  /// Of the centres, opacities, colours, sizes, rotations and harmonics.
  [[nodiscard]] std::array<std::size_t, 6> attribute_bytes() const {
    return {9 * count, count, 3 * count, 3 * count, (version == 2 ? 3 : 4) * count, 3 * stored_terms * count};
  }
  [[nodiscard]] std::size_t body_bytes() const {
    const auto sizes = attribute_bytes();
    return std::accumulate(sizes.begin(), sizes.end(), std::size_t{0});
  }
};

struct Inflated {
  std::string bytes;
  int status;
};

/// No more than the first `most` bytes.
Inflated inflated(std::string_view gzip, std::size_t most) {
  constexpr int gzip_window = 16 + MAX_WBITS;
  constexpr std::size_t greatest_ratio = 1032;  // Of deflate, so that a false count takes no memory.
  std::string bytes(std::min(most, greatest_ratio * gzip.size()), '\0');
  z_stream stream{.next_in = reinterpret_cast<const Bytef*>(gzip.data()),
                  .avail_in = static_cast<uInt>(std::min<std::size_t>(gzip.size(), UINT_MAX)),
                  .next_out = reinterpret_cast<Bytef*>(bytes.data()),
                  .avail_out = static_cast<uInt>(bytes.size())};
  int status = inflateInit2(&stream, gzip_window);
  if (status == Z_OK) status = inflate(&stream, Z_FINISH);
  bytes.resize(stream.total_out);
  inflateEnd(&stream);
  return {std::move(bytes), status};
}

Result<SpzHeader> spz_header(std::string_view name, std::string_view start) {
  constexpr int most_degree = 4;
  constexpr int most_fraction_bits = 24;
  const bool is_plain = start.starts_with(spz_magic);
  const std::string header =
      is_plain ? std::string(start.substr(0, spz_header_bytes)) : inflated(start, spz_header_bytes).bytes;
  if (header.size() < spz_header_bytes || !header.starts_with(spz_magic))
    return damaged(name, "it has no SPZ header");
  const auto version = load<std::uint32_t>(header, 4, std::endian::little);
  if (version < 2 || version > 4)
    return fail(Errc::bad_file,
                "{}: is SPZ version {}, and Oriel reads 2 to 4; export it as one of those, or as PLY", name,
                version);
  const auto count = load<std::uint32_t>(header, 8, std::endian::little);
  ORIEL_CHECK(check_count(name, count));
  const glm::ivec3 fields(bytes_at<3>(header, 12));
  const int degree = fields[0];
  if (degree > most_degree || fields[1] > most_fraction_bits)
    return damaged(name, "its header is out of range");
  return SpzHeader{.version = version,
                   .count = count,
                   .stored_terms = static_cast<std::size_t>(degree * (degree + 2)),
                   .fraction_bits = fields[1],
                   .antialiased = (fields[2] & 1) != 0};
}

Result<std::string> gzip_body(std::string_view name, std::string_view bytes, const SpzHeader& header) {
  constexpr std::size_t room_for_extensions = 65'536;
  const std::size_t needed = spz_header_bytes + header.body_bytes();
  Inflated whole = inflated(bytes, needed + room_for_extensions);
  if (whole.status != Z_STREAM_END || whole.bytes.size() < needed)
    return damaged(name, "its data cannot be unpacked");
  whole.bytes.erase(0, spz_header_bytes);
  return std::move(whole.bytes);
}

Result<std::string> zstd_body(std::string_view name, std::string_view bytes, const SpzHeader& header) {
  constexpr std::size_t long_header_bytes = 32;
  constexpr std::size_t entry_bytes = 16;  // The packed size, then the plain one.
  if (bytes.size() < long_header_bytes) return damaged(name, "it ends inside its header");
  const std::size_t streams = static_cast<unsigned char>(bytes[15]);
  const std::size_t table_at = load<std::uint32_t>(bytes, 16, std::endian::little);
  std::string_view table = slice(bytes, table_at, streams * entry_bytes);
  std::string_view packed = slice(bytes, table_at + table.size());
  std::string body;
  for (const std::size_t size : header.attribute_bytes()) {
    if (size == 0) continue;
    if (table.size() < entry_bytes || load<std::uint64_t>(table, 8, std::endian::little) != size)
      return damaged(name, "its table of sizes does not match its header");
    const std::string_view stream = packed.substr(0, load<std::uint64_t>(table, 0, std::endian::little));
    body.resize(body.size() + size);
    if (ZSTD_decompress(&body[body.size() - size], size, stream.data(), stream.size()) != size)
      return damaged(name, "its data cannot be unpacked");
    table.remove_prefix(entry_bytes);
    packed.remove_prefix(stream.size());
  }
  return body;
}

/// As x, y, z, w.
vec4 spz_rotation(std::string_view rotations, std::size_t i, std::uint32_t version) {
  if (version == 2) return with_largest(bytes_at<3>(rotations, 3 * i) / 127.5f - 1.0f, 3);
  constexpr std::uint32_t sign_bit = 512;
  const auto word = load<std::uint32_t>(rotations, 4 * i, std::endian::little);
  const auto component = [&](int shift) {
    const float size =
        static_cast<float>(word >> shift & (sign_bit - 1)) / (sign_bit - 1) / std::numbers::sqrt2_v<float>;
    return (word >> shift & sign_bit) != 0 ? -size : size;
  };
  return with_largest({component(20), component(10), component(0)}, word >> 30);
}

}  // namespace

Result<> check_spz_header(std::string_view name, std::string_view start) {
  ORIEL_CHECK(spz_header(name, start));
  return {};
}

Result<Gaussians> parse_spz(std::string_view name, std::string_view bytes) {
  constexpr float colour_gain = 0.15f;
  ORIEL_TRY(const SpzHeader header, spz_header(name, bytes));
  ORIEL_TRY(const std::string body,
            (bytes.starts_with(spz_magic) ? zstd_body : gzip_body)(name, bytes, header));
  std::array<std::string_view, 6> attributes;
  for (std::size_t k = 0, at = 0; k < attributes.size(); at += attributes[k++].size())
    attributes[k] = std::string_view(body).substr(at, header.attribute_bytes()[k]);
  const auto& [centres, opacities, colours, sizes, rotations, harmonics] = attributes;

  Gaussians scene =
      sized_scene(header.count, std::min(static_cast<int>(header.stored_terms), max_harmonic_terms));
  scene.antialiased = header.antialiased;
  const float unit = std::ldexp(1.0f, -header.fraction_bits);
  fill_items(scene, [&](std::size_t i) {
    set_harmonics(scene, i, [&](int term, int channel) {
      return bytes_at<1>(harmonics, 3 * (i * header.stored_terms + term) + channel).x / 128 - 1;
    });
    const auto coordinate = [&](std::size_t axis) {
      const vec3 digits = bytes_at<3>(centres, 9 * i + 3 * axis);  // Of a signed number, the lowest first.
      return unit * (digits[0] + 256 * digits[1] + 65536 * (digits[2] < 128 ? digits[2] : digits[2] - 256));
    };
    const vec4 turn = spz_rotation(rotations, i, header.version);
    return Gaussian{
        .centre = {coordinate(0), coordinate(1), coordinate(2)},
        .opacity = bytes_at<1>(opacities, i).x / 255,
        .axes = axes_of({turn.w, vec3(turn)}, glm::exp(bytes_at<3>(sizes, 3 * i) / 16.0f - 10.0f)),
        .colour = colour_of((bytes_at<3>(colours, 3 * i) / 255.0f - 0.5f) / colour_gain)};
  });
  return scene;
}

}  // namespace oriel::gaussian_io
