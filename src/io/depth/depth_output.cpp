#include "io/depth/depth_output.hpp"

#include <cmath>
#include <fstream>

#include "io/depth/false_colour.hpp"
#include "io/depth/inverse_depth.hpp"
#include "io/depth/raw_array.hpp"
#include "io/image/vips.hpp"

namespace oriel {
namespace {

/// Each value's share of the way from the least to the most, passed through `shade`.
template <class Shade>
auto shaded(const Image<float>& nearness, Shade shade) {
  const ValueRange range = range_of(nearness).value_or(ValueRange{});
  Image<decltype(shade(0.0f))> result(nearness.size());
  std::ranges::transform(nearness.pixels(), result.pixels().begin(), [&](float value) {
    return shade(range.most > range.least ? (value - range.least) / (range.most - range.least) : 0.5f);
  });
  return result;
}

}  // namespace

bool is_depth_name(const Path& file) {
  const std::string extension = extension_of(file);
  return extension == ".png" || extension == ".tif" || extension == ".tiff" || extension == ".npy";
}

Result<> write_depth(StagedFile& file, const Image<float>& nearness) try {
  assert(is_depth_name(file.destination()));
  const std::string extension = extension_of(file.destination());
  if (extension == ".npy") {
    std::ofstream stream(file.path(), std::ios::binary);
    write_npy(stream, nearness);
    stream.close();
    if (!stream) return unwritable(file, std::generic_category().message(errno));
  } else if (extension == ".png") {
    const auto grey =
        shaded(nearness, [](float share) { return static_cast<std::uint16_t>(std::lround(share * 65535)); });
    borrow(grey.view(), 1, VIPS_FORMAT_USHORT)
        .copy(vips::VImage::option()->set("interpretation", VIPS_INTERPRETATION_GREY16))
        .pngsave_target(target_of(file), without_metadata()->set("filter", VIPS_FOREIGN_PNG_FILTER_SUB));
  } else {
    borrow(nearness.view(), 1, VIPS_FORMAT_FLOAT).tiffsave_target(target_of(file), without_metadata());
  }
  return {};
} catch (const vips::VError& error) {
  return unwritable(file, cause_of(error));
}

Image<Rgba8> depth_preview(const Image<float>& nearness) {
  return shaded(nearness, [](float share) { return preview_scale().colour_at(share); });
}

}  // namespace oriel
