#include "subject.hpp"

#include <array>
#include <fstream>

#include "core/limits.hpp"
#include "prepare/sheet.hpp"

namespace oriel::bench {
namespace {

/// `pixel_of` takes each pixel's `Bytes` bytes.
template <class Pixel, int Bytes, class PixelOf>
Result<Image<Pixel>> read_netpbm(const std::string& path, std::string_view kind, int white,
                                 const PixelOf& pixel_of) {
  std::ifstream file(path, std::ios::binary);
  std::string magic;
  Size size;
  int most = 0;
  (file >> magic >> size.width >> size.height >> most).ignore();
  if (magic != kind || most != white || !size.contains(0, 0) || size.area() > limits::input_area_px)
    return fail(Errc::bad_file, "{}: not a Netpbm file of kind {} with levels up to {}", path, kind, white);
  Image<Pixel> image(size);
  for (Pixel& pixel : image.pixels()) {
    std::array<std::uint8_t, Bytes> bytes{};
    if (!file.read(reinterpret_cast<char*>(bytes.data()), Bytes))
      return fail(Errc::bad_file, "{}: cut short", path);
    pixel = pixel_of(bytes);
  }
  return image;
}

}  // namespace

Result<Subject> read_subject(const std::string& photo, const std::string& depth) {
  Subject subject;
  ORIEL_TRY(subject.colour,
            read_netpbm<Rgba8, 3>(photo, "P6", 255, [](auto b) { return Rgba8{b[0], b[1], b[2], 255}; }));
  ORIEL_TRY(subject.inverse_depth, read_netpbm<float, 2>(depth, "P5", 65535, [](auto b) {
              return static_cast<float>(256 * b[0] + b[1]) / 65535;
            }));
  return subject;
}

Image<Rgba8> covering(const Image<Rgba8>& colour, Size frame) {
  const vec2 extent(colour.width(), colour.height());
  const vec2 ratio = vec2(frame.width, frame.height) / extent;
  const float scale = std::max(ratio.x, ratio.y);
  const Point size(glm::round(extent * scale));
  Image<Rgba8> scaled({.width = size.x, .height = size.y});
  const auto read = [&](int x, int y) { return rgb(colour(x, y)); };
  parallel_for(size.y, [&](int y) {
    for (int x = 0; x < size.x; ++x)
      scaled(x, y) = to_texel(bilinear(colour.size(), (vec2(x, y) + 0.5f) / scale - 0.5f, read));
  });
  return scaled;
}

}  // namespace oriel::bench
