#include "io/depth/jpeg_depth.hpp"

#include <functional>

#include "io/bytes.hpp"
#include "io/image/jpeg_layout.hpp"

namespace oriel {
namespace {

/// Both of Google's standards describe a map in the same words. In both, dark is near.
JpegDepth google_depth(std::string_view standard, const XmpGroup& map, std::string picture,
                       std::string sharp_photo) {
  JpegDepth depth{.standard = standard,
                  .picture = std::move(picture),
                  .black = 1,
                  .white = 0,
                  .sharp_photo = std::move(sharp_photo)};
  if (map.is("Format", "RangeInverse")) return depth;
  depth.kind = DepthKind::distance;
  depth.black = map.number("Near").value_or(-1);
  depth.white = map.number("Far").value_or(-1);
  if (!map.is("Format", "RangeLinear") || depth.black < 0 || depth.white <= depth.black)
    depth.picture.clear();
  return depth;
}

/// The file that is appended to the picture for the first item of the directory that `wanted` accepts.
std::string appended_item(const JpegLayout& jpeg, const std::vector<XmpGroup>& directory,
                          const std::function<bool(const XmpGroup&)>& wanted) {
  const auto size = [&](const XmpGroup& item, std::string_view name) {
    const auto most = static_cast<double>(jpeg.file.size());
    return static_cast<std::size_t>(std::clamp(item.number(name).value_or(0), 0.0, most));
  };
  std::size_t total = 0;
  std::size_t start = 0;
  std::size_t length = 0;
  for (const XmpGroup& item : directory) {
    // The main picture comes first, and is not part of the trailer.
    const std::size_t item_length = &item == &directory.front() ? 0 : size(item, "Length");
    if (length == 0 && wanted(item)) std::tie(start, length) = std::pair(total, item_length);
    total += item_length + size(item, "Padding");
  }
  if (total > jpeg.trailer.size()) return {};
  // What the directory does not list, such as a gain map, may lie before its items or after them.
  for (const std::size_t unlisted : {jpeg.trailer.size() - total, std::size_t{0}}) {
    const std::string_view item = jpeg.trailer.substr(unlisted + start, length);
    if (item.starts_with("\xFF\xD8") || item.starts_with("\x89PNG")) return std::string(item);
  }
  return {};
}

std::optional<JpegDepth> find_dynamic_depth(const JpegLayout& jpeg, const Xmp& xmp) {
  const std::string root = "http://ns.google.com/photos/dd/1.0/";
  const std::vector<XmpGroup> maps = xmp.groups(root + "depthmap");
  const auto map = std::ranges::find_if(maps, [](const XmpGroup& candidate) {
    return !candidate.text("DepthURI").empty() && !candidate.is("ItemSemantic", "Segmentation");
  });
  if (map == maps.end()) return std::nullopt;

  const std::vector<XmpGroup> directory = xmp.groups(root + "item");
  const auto item = [&](std::string_view uri) {
    return appended_item(jpeg, directory,
                         [&](const XmpGroup& entry) { return entry.text("DataURI") == uri; });
  };
  const std::vector<XmpGroup> images = xmp.groups(root + "image");
  const auto original = std::ranges::find_if(
      images, [](const XmpGroup& image) { return image.is("ItemSemantic", "Original"); });
  return google_depth("Dynamic Depth", *map, item(map->text("DepthURI")),
                      item(original == images.end() ? "android/original_image" : original->text("ItemURI")));
}

std::optional<JpegDepth> find_gdepth(const JpegLayout& jpeg, const Xmp& xmp) {
  const XmpGroup map = xmp.merged("http://ns.google.com/photos/1.0/depthmap");
  if (map.text("Format").empty()) return std::nullopt;
  if (!map.text("Data").empty())
    return google_depth("Google depth", map, map.decoded("Data"),
                        xmp.merged("http://ns.google.com/photos/1.0/image").decoded("Data"));

  const std::vector<XmpGroup> directory = xmp.groups("http://ns.google.com/photos/1.0/container/item");
  const auto item = [&](std::string_view semantic) {
    return appended_item(jpeg, directory,
                         [&](const XmpGroup& entry) { return entry.is("Semantic", semantic); });
  };
  return google_depth("Google depth", map, item("Depth"), item("Original"));
}

constexpr double four_characters(std::string_view code) {
  return code[0] << 24 | code[1] << 16 | code[2] << 8 | code[3];
}

XmpGroup apple_info_of(std::string_view picture) {
  return xmp_of(jpeg_layout(picture)).merged("http://ns.apple.com/pixeldatainfo/1.0");
}

std::optional<JpegDepth> find_apple_depth(const JpegLayout& jpeg) {
  for (const std::string_view picture : further_pictures(jpeg)) {
    // A matte calls its type "depth" too. Only the pixel format tells them apart.
    const XmpGroup info = apple_info_of(picture);
    const auto format_is = [&](std::string_view code) {
      return info.number("NativeFormat") == four_characters(code);
    };
    JpegDepth depth{.standard = "Apple portrait", .picture = std::string(picture)};
    if (format_is("hdis") || format_is("fdis")) return depth;
    if (!format_is("hdep") && !format_is("fdep")) continue;

    const double least = info.number("FloatMinValue").value_or(0);
    const double lowest_level = info.number("IntMinValue").value_or(0);
    const double levels = info.number("IntMaxValue").value_or(255) - lowest_level;
    const double per_level = (info.number("FloatMaxValue").value_or(0) - least) / std::max(levels, 1.0);
    depth.kind = DepthKind::distance;
    depth.black = least - lowest_level * per_level;
    depth.white = depth.black + 255 * per_level;
    if (per_level <= 0) depth.picture.clear();
    return depth;
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::string> find_apple_auxiliaries(std::string_view file,
                                                const std::function<bool(std::string_view)>& wanted) {
  std::vector<std::string> found;
  for (const std::string_view picture : further_pictures(jpeg_layout(file))) {
    const XmpGroup info = apple_info_of(picture);
    if (wanted(info.text("AuxiliaryImageType")) || wanted(info.text("AuxiliaryImageSubType")))
      found.emplace_back(picture);
  }
  return found;
}

std::optional<JpegDepth> find_jpeg_depth(std::string_view file) {
  const JpegLayout jpeg = jpeg_layout(file);
  const Xmp xmp = xmp_of(jpeg);
  return find_dynamic_depth(jpeg, xmp).or_else([&] { return find_gdepth(jpeg, xmp); }).or_else([&] {
    return find_apple_depth(jpeg);
  });
}

}  // namespace oriel
