#include "io/depth/depth_file.hpp"

#include <cmath>
#include <fstream>

#include "io/depth/raw_array.hpp"
#include "io/depth/thinned_rows.hpp"
#include "io/image/vips.hpp"
#include "io/input_file.hpp"

namespace oriel {
namespace {

Image<float> collect(const vips::VImage& one_band) {
  const vips::VImage image = one_band.cast(VIPS_FORMAT_FLOAT);
  ThinnedRows rows({.width = image.width(), .height = image.height()});
  const auto add_strip = [](VipsRegion* strip, VipsRect* area, void* collected) {
    for (int y = area->top; y < area->top + area->height; ++y) {
      const void* row = VIPS_REGION_ADDR(strip, 0, y);
      static_cast<ThinnedRows*>(collected)->add(y, [&](int x) { return static_cast<const float*>(row)[x]; });
    }
    return 0;
  };
  if (vips_sink_disc(image.get_image(), add_strip, &rows) != 0) throw vips::VError();
  return std::move(rows).take();
}

/// Many 16-bit maps are 8-bit ones that an editor has widened.
float step_of_16_bits(const Image<float>& values) {
  for (const int step : {257, 256})
    if (std::ranges::all_of(values.pixels(),
                            [&](float value) { return static_cast<int>(value) % step == 0; }))
      return static_cast<float>(step);
  return 1;
}

}  // namespace

Result<DepthMap> read_depth(const Picture& picture, DepthEncoding encoding) try {
  const vips::VImage image = stream_region(picture);
  DepthMap map;
  if (encoding == DepthEncoding::unity_rgba) {
    if (image.bands() != 4 || image.format() != VIPS_FORMAT_UCHAR)
      return fail(Errc::bad_file, "{}: is not 8-bit RGBA, as Unity's packing is; leave out --depth-encoding",
                  utf8(picture.file));
    const auto weight = [](int digit) { return std::pow(255.0, -digit); };
    map.values =
        collect(image.recomb(vips::VImage::new_matrixv(4, 1, weight(1), weight(2), weight(3), weight(4))));
  } else {
    map.values = collect(image[0]);
    if (vips_band_format_isint(image.format()) != 0)
      map.step = image.format() == VIPS_FORMAT_USHORT ? step_of_16_bits(map.values) : 1;
  }
  map.values = upright(std::move(map.values), picture.orientation);
  return map;
} catch (const vips::VError& error) {
  return damaged(picture, error);
}

Result<DepthMap> read_depth(const Path& file, DepthEncoding encoding) {
  ORIEL_TRY(const std::string start, read_bytes(file, npy_signature.size()));
  const bool is_npy = start == npy_signature;
  if (!is_npy && !start.starts_with("Pf") && !start.starts_with("PF")) {
    ORIEL_TRY(const Picture picture, open_picture(file));
    return read_depth(picture, encoding);
  }
  if (encoding != DepthEncoding::grey)
    return fail(Errc::bad_file, "{}: holds plain numbers; leave out --depth-encoding", utf8(file));
  std::ifstream stream(file, std::ios::binary);
  return is_npy ? read_npy(stream, utf8(file)) : read_pfm(stream, utf8(file));
}

}  // namespace oriel
