#include "io/video/view_tags.hpp"

#include <fstream>
#include <utility>

#include "io/bytes.hpp"

namespace oriel {
namespace {

constexpr std::size_t box_header_size = 8;

/// What is cut from the left of the sphere, and from its right, in 2^32ths.
std::uint32_t side_bound(const VideoOptions& options) { return options.vr180 ? 1U << 30 : 0; }

bool has_view_tags(const VideoOptions& options) { return options.sphere || options.eyes != EyeLayout::mono; }
bool is_quicktime(const AVFormatContext& muxer) { return std::string_view(muxer.oformat->name) == "mov"; }

/// `parameters` takes over `data`, which libav allocated.
void attach_side_data(AVCodecParameters& parameters, AVPacketSideDataType type, void* data,
                      std::size_t size) {
  if (av_packet_side_data_add(&parameters.coded_side_data, &parameters.nb_coded_side_data, type, data, size,
                              0) != nullptr)
    return;
  av_free(data);
  throw std::bad_alloc();
}

std::string size_field(std::size_t size) {
  return {static_cast<char>(size >> 24), static_cast<char>(size >> 16), static_cast<char>(size >> 8),
          static_cast<char>(size)};
}

std::string box(std::string_view type, std::string_view body) {
  return size_field(box_header_size + body.size()).append(type).append(body);
}

std::size_t box_size(std::string_view bytes, std::size_t at) {
  return at + box_header_size <= bytes.size() ? load<std::uint32_t>(bytes, at, std::endian::big) : 0;
}

/// Where the first box of that type starts, among those that follow each other from `at`.
std::size_t find_box(std::string_view bytes, std::size_t at, std::string_view type) {
  for (; box_size(bytes, at) >= box_header_size; at += box_size(bytes, at))
    if (bytes.substr(at + 4, 4) == type) return at;
  return bytes.size();
}

/// Those of Google's Spherical Video V2. Each innermost one starts with four bytes of version and flags.
std::string view_boxes(const VideoOptions& options) {
  const auto zeros = [](std::size_t count) { return std::string(count, '\0'); };
  // Its stereo modes have the numbers of EyeLayout.
  std::string boxes = box("st3d", zeros(4) + static_cast<char>(options.sphere.value_or(options.eyes)));
  if (options.sphere)
    boxes += box("sv3d", box("svhd", zeros(4) + "Oriel" + zeros(1)) +
                             box("proj", box("prhd", zeros(16)) +
                                             box("equi", zeros(12) + size_field(side_bound(options)) +
                                                             size_field(side_bound(options)))));
  return boxes;
}

/// Puts `boxes` in the first track's sample entry. They take the room of the user data at the end of the
/// index, so that no picture moves and no offset changes.
bool insert_boxes(std::string& index, const std::string& boxes) {
  const std::size_t spare = find_box(index, box_header_size, "udta");
  if (spare + box_size(index, spare) != index.size() || index.size() - spare < boxes.size() + box_header_size)
    return false;
  const std::string padding =
      box("free", std::string(index.size() - spare - boxes.size() - box_header_size, '\0'));
  index.resize(spare);

  std::size_t at = 0;
  const auto grow = [&] { index.replace(at, 4, size_field(box_size(index, at) + boxes.size())); };
  for (const std::string_view type : {"trak", "mdia", "minf", "stbl", "stsd"}) {
    at = find_box(index, at + box_header_size, type);
    if (at == index.size()) return false;
    grow();
  }
  at += box_header_size + 8;  // Past the version and the count of entries.
  const std::size_t end = at + box_size(index, at);
  if (end > index.size()) return false;
  grow();
  index.insert(end, boxes).append(padding);
  return true;
}

}  // namespace

void tag_views(AVFormatContext& muxer, AVCodecParameters& video, const VideoOptions& options) {
  if (!has_view_tags(options)) return;
  if (is_quicktime(muxer)) {
    av_dict_set(&muxer.metadata, "comment", std::string(view_boxes(options).size(), ' ').c_str(), 0);
    return;
  }
  // Otherwise MP4 leaves both boxes out, and says nothing.
  muxer.strict_std_compliance = FF_COMPLIANCE_UNOFFICIAL;
  std::size_t size = 0;
  if (options.sphere) {
    AVSphericalMapping* mapping = av_spherical_alloc(&size);
    if (mapping == nullptr) throw std::bad_alloc();
    mapping->projection = options.vr180 ? AV_SPHERICAL_EQUIRECTANGULAR_TILE : AV_SPHERICAL_EQUIRECTANGULAR;
    mapping->bound_left = mapping->bound_right = side_bound(options);
    attach_side_data(video, AV_PKT_DATA_SPHERICAL, mapping, size);
  }
  AVStereo3D* stereo = av_stereo3d_alloc_size(&size);
  if (stereo == nullptr) throw std::bad_alloc();
  stereo->type = std::array{AV_STEREO3D_2D, AV_STEREO3D_TOPBOTTOM, AV_STEREO3D_SIDEBYSIDE}.at(
      std::to_underlying(options.sphere.value_or(options.eyes)));
  // Otherwise MP4 also gets Apple's box for two eyes, which names no layout and overrules the one that does.
  stereo->view = AV_STEREO3D_VIEW_UNSPEC;
  attach_side_data(video, AV_PKT_DATA_STEREO3D, stereo, size);
}

int finish_view_tags(const AVFormatContext& muxer, const Path& file, const VideoOptions& options) {
  if (!has_view_tags(options) || !is_quicktime(muxer)) return 0;
  std::fstream stream(file, std::ios::binary | std::ios::in | std::ios::out);
  const auto read_box = [&] {
    std::string bytes(box_header_size, '\0');
    stream.read(bytes.data(), box_header_size);
    bytes.resize(std::max(box_size(bytes, 0), box_header_size));
    stream.read(bytes.data() + box_header_size, static_cast<std::streamsize>(bytes.size() - box_header_size));
    return bytes;
  };
  // The index follows the file's type.
  const std::streamoff start = std::ssize(read_box());
  std::string index = read_box();
  if (!stream || !insert_boxes(index, view_boxes(options))) return AVERROR_INVALIDDATA;
  return stream.seekp(start).write(index.data(), std::ssize(index)).flush() ? 0 : AVERROR(EIO);
}

}  // namespace oriel
