#include "io/stereo/boxes.hpp"

#include "io/bytes.hpp"

namespace oriel {
namespace {

/// Takes a big-endian number of `size` bytes off the front. Missing bytes count as none.
std::uint64_t take_number(std::string_view& bytes, std::size_t size) {
  std::uint64_t number = 0;
  for (const char byte : slice(bytes, 0, size)) number = number << 8 | static_cast<unsigned char>(byte);
  bytes = slice(bytes, size);
  return number;
}

}  // namespace

std::vector<FileBox> boxes_in(std::string_view bytes) {
  constexpr std::size_t most = 100'000;
  std::vector<FileBox> boxes;
  while (bytes.size() >= 8 && boxes.size() < most) {
    std::string_view rest = bytes;
    std::uint64_t size = take_number(rest, 4);
    rest.remove_prefix(4);
    if (size == 0) size = bytes.size();
    if (size == 1) size = take_number(rest, 8);
    const std::size_t header = bytes.size() - rest.size();
    if (size < header || size > bytes.size()) break;
    boxes.push_back({.type = bytes.substr(4, 4), .content = rest.substr(0, size - header)});
    bytes.remove_prefix(size);
  }
  return boxes;
}

std::string_view find_box(std::string_view bytes, std::initializer_list<std::string_view> path) {
  for (const std::string_view type : path) {
    const std::vector<FileBox> boxes = boxes_in(bytes);
    const auto found = std::ranges::find(boxes, type, &FileBox::type);
    if (found == boxes.end()) return {};
    // This one has a version and flags before its boxes.
    bytes = slice(found->content, type == "meta" ? 4 : 0);
  }
  return bytes;
}

std::vector<FileBox> item_properties(std::string_view file, std::uint32_t item) {
  const std::vector<FileBox> all = boxes_in(find_box(file, {"meta", "iprp", "ipco"}));
  std::string_view table = find_box(file, {"meta", "iprp", "ipma"});
  const std::size_t id_size = take_number(table, 1) == 0 ? 2 : 4;
  const std::size_t index_size = 1 + (take_number(table, 3) & 1);
  table = slice(table, 4);
  std::vector<FileBox> found;
  while (!table.empty() && found.empty()) {
    const bool is_wanted = take_number(table, id_size) == item;
    for (std::uint64_t count = take_number(table, 1); count > 0; --count) {
      // The top bit marks a property as essential, and the rest counts from 1.
      const std::uint64_t index = take_number(table, index_size) % (1U << (8 * index_size - 1));
      if (is_wanted && index >= 1 && index <= all.size()) found.push_back(all[index - 1]);
    }
  }
  return found;
}

std::string boxed(std::string_view type, std::string_view content) {
  return big_endian32(8 + content.size()).append(type).append(content);
}

}  // namespace oriel
