#include "io/image/jpeg_layout.hpp"

#include <cstdint>

#include "io/bytes.hpp"

namespace oriel {
namespace {

using namespace std::string_view_literals;
constexpr std::endian big = std::endian::big;

/// The rest of each segment that starts with `prefix`.
std::vector<std::string_view> segments_after(const JpegLayout& jpeg, std::string_view prefix) {
  std::vector<std::string_view> found;
  for (const std::string_view segment : jpeg.metadata)
    if (segment.starts_with(prefix)) found.push_back(segment.substr(prefix.size()));
  return found;
}

/// Each piece is the packet's id, its total length, the piece's offset, and then the piece. They come in any
/// order.
std::string join_extended_xmp(const JpegLayout& jpeg, std::string_view id) {
  constexpr std::size_t id_size = 32;
  constexpr std::size_t header_size = id_size + 8;
  std::map<std::size_t, std::string_view> pieces;
  std::size_t total = 0;
  for (const std::string_view piece : segments_after(jpeg, "http://ns.adobe.com/xmp/extension/\0"sv)) {
    if (piece.size() < header_size || piece.substr(0, id_size) != id) continue;
    total = load<std::uint32_t>(piece, id_size, big);
    pieces[load<std::uint32_t>(piece, id_size + 4, big)] = piece.substr(header_size);
  }
  std::string packet;
  for (const auto& [offset, piece] : pieces) {
    if (offset != packet.size()) return {};
    packet += piece;
  }
  return packet.size() == total ? packet : std::string();
}

/// A Multi-Picture Format segment, which is laid out as a TIFF file.
struct PictureIndex {
  std::string_view bytes;  ///< From its start to the end of the file, since offsets count from there.
  std::endian order = big;

  explicit PictureIndex(const JpegLayout& jpeg) {
    const std::vector<std::string_view> segments = segments_after(jpeg, "MPF\0"sv);
    if (!segments.empty()) bytes = jpeg.file.substr(segments.front().data() - jpeg.file.data());
    if (bytes.starts_with("II")) order = std::endian::little;
  }

  /// What a field of the first directory points to, if it has `unit` bytes for each of its count.
  [[nodiscard]] std::string_view value_of(std::uint16_t tag, std::size_t unit) const {
    constexpr std::size_t field_size = 12;
    if (bytes.size() < 8) return {};
    const std::string_view directory = slice(bytes, load<std::uint32_t>(bytes, 4, order));
    const std::size_t count = directory.size() < 2 ? 0 : load<std::uint16_t>(directory, 0, order);
    for (std::size_t i = 0; i < count; ++i) {
      const std::string_view field = slice(directory, 2 + i * field_size, field_size);
      if (field.size() == field_size && load<std::uint16_t>(field, 0, order) == tag)
        return slice(bytes, load<std::uint32_t>(field, 8, order),
                     unit * load<std::uint32_t>(field, 4, order));
    }
    return {};
  }
};

}  // namespace

JpegLayout jpeg_layout(std::string_view file) {
  constexpr unsigned char end_of_image = 0xD9, app1 = 0xE1, app2 = 0xE2;
  JpegLayout jpeg{.file = file};
  if (!file.starts_with("\xFF\xD8")) return jpeg;
  // Segments are stepped over whole, because the thumbnail inside one has an end marker too.
  for (std::size_t at = file.find('\xFF', 2); at < file.size() - 1; at = file.find('\xFF', at)) {
    const auto marker = static_cast<unsigned char>(file[++at]);
    if (marker == end_of_image) {
      jpeg.trailer = file.substr(at + 1);
      break;
    }
    const bool has_length = marker >= 0xC0 && marker != 0xFF && (marker < 0xD0 || marker > 0xD8);
    if (!has_length || at + 3 > file.size()) continue;
    const std::size_t length = load<std::uint16_t>(file, at + 1, big);
    if (length > 2 && (marker == app1 || marker == app2))
      jpeg.metadata.push_back(slice(file, at + 3, length - 2));
    at += 1 + length;
  }
  return jpeg;
}

Xmp xmp_of(const JpegLayout& jpeg) {
  Xmp xmp;
  for (const std::string_view packet : segments_after(jpeg, "http://ns.adobe.com/xap/1.0/\0"sv))
    xmp.add(packet);
  xmp.add(join_extended_xmp(jpeg, xmp.merged("http://ns.adobe.com/xmp/note").text("HasExtendedXMP")));
  return xmp;
}

std::vector<std::string_view> further_pictures(const JpegLayout& jpeg, std::optional<std::uint32_t> type) {
  constexpr std::size_t entry_size = 16;
  constexpr std::size_t most = 32;  // Entries may overlap, so their number bounds the work on them.
  constexpr std::uint32_t type_bits = 0xFF'FFFF;
  const PictureIndex index(jpeg);
  const std::string_view entries = index.value_of(mpf::entries_tag, 1).substr(0, most * entry_size);
  std::vector<std::string_view> pictures;
  // The first entry is the main picture.
  for (std::size_t at = entry_size; at + entry_size <= entries.size(); at += entry_size) {
    const auto word = [&](std::size_t i) { return load<std::uint32_t>(entries, at + 4 * i, index.order); };
    if (!type || (word(0) & type_bits) == type) pictures.push_back(slice(index.bytes, word(2), word(1)));
  }
  return pictures;
}

std::optional<float> stated_baseline_m(const JpegLayout& jpeg) {
  const PictureIndex index(jpeg);
  const std::string_view ratio = index.value_of(mpf::baseline_tag, 8);
  if (ratio.size() != 8) return std::nullopt;
  const auto above = load<std::uint32_t>(ratio, 0, index.order);
  const auto below = load<std::uint32_t>(ratio, 4, index.order);
  constexpr std::uint32_t unknown = 0xFFFF'FFFF;
  if (above == 0 || above == unknown || below == 0) return std::nullopt;
  return static_cast<float>(above) / static_cast<float>(below);
}

}  // namespace oriel
