#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

// The boxes of a HEIF file (ISO 14496-12 and 23008-12). libheif neither tells where a camera stood nor writes
// a stereo group, so those two jobs are done here.

namespace oriel {

struct FileBox {
  std::string_view type;
  std::string_view content;
};

/// Apple's names for a camera's position, its lens, and the shift at which to show a pair.
inline constexpr std::string_view extrinsics_uuid{
    "\x43\x63\xe9\x14\x5b\x7d\x4a\xab\x97\xae\xbe\xa6\x98\x03\xb4\x34", 16};
inline constexpr std::string_view intrinsics_uuid{
    "\x22\xcc\x04\xc7\xd6\xd9\x4e\x07\x9d\x90\x4e\xb6\xec\xba\xf3\xa3", 16};
inline constexpr std::string_view adjustment_uuid{
    "\xde\x22\x50\x85\x36\xcb\x43\x65\x87\x43\x2f\x87\x05\xe7\xc7\x8a", 16};

/// The boxes that follow each other in `bytes`, up to the first that does not fit.
[[nodiscard]] std::vector<FileBox> boxes_in(std::string_view bytes);

/// The content of the first box down a path of types, or nothing.
[[nodiscard]] std::string_view find_box(std::string_view bytes, std::initializer_list<std::string_view> path);

[[nodiscard]] std::vector<FileBox> item_properties(std::string_view file, std::uint32_t item);

[[nodiscard]] std::string boxed(std::string_view type, std::string_view content);

}  // namespace oriel
