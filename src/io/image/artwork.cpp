#include "io/image/artwork.hpp"

#include "io/image/vips.hpp"

namespace oriel {
namespace {

constexpr double longest_artwork_px = 4096;

Result<Image<Rgba8>> decode_artwork(const Path& file, bool is_colour) {
  using vips::VImage;
  ORIEL_TRY(const Picture picture, open_picture(file));
  if (picture.format == PictureFormat::exr)
    return fail(Errc::bad_file, "{}: a mask or an overlay cannot be an EXR; save it as a PNG", utf8(file));
  try {
    VImage image = stream_region(picture);
    if (vips_band_format_isfloat(image.format()) != 0 && !is_colour) {
      image =
          (image * 255)
              .cast(VIPS_FORMAT_UCHAR)
              .copy(VImage::option()->set(
                  "interpretation", image.bands() < 3 ? VIPS_INTERPRETATION_B_W : VIPS_INTERPRETATION_sRGB));
    } else if (is_colour && image.get_typeof(VIPS_META_ICC_NAME) != 0) {
      image = image.icc_transform("srgb", VImage::option()->set("embedded", true)->set("depth", 8));
    }
    image = image.colourspace(VIPS_INTERPRETATION_sRGB).cast(VIPS_FORMAT_UCHAR);
    image = image.bands() == 3 ? image.bandjoin(255.0) : image.extract_band(0, VImage::option()->set("n", 4));
    if (const double scale = longest_artwork_px / std::max(image.width(), image.height()); scale < 1)
      image = image.premultiply().resize(scale).unpremultiply().rint().cast(VIPS_FORMAT_UCHAR);
    Image<Rgba8> stored({.width = image.width(), .height = image.height()});
    image.write(borrow(stored.view(), 4, VIPS_FORMAT_UCHAR));
    return upright(std::move(stored), picture.orientation);
  } catch (const vips::VError& error) {
    return damaged(picture, error);
  }
}

}  // namespace

Result<Image<std::uint8_t>> read_mask(const Path& file) {
  ORIEL_TRY(const Image<Rgba8> picture, decode_artwork(file, /*is_colour=*/false));
  const bool is_cut_out = std::ranges::any_of(picture.pixels(), [](Rgba8 pixel) { return pixel.a < 128; });
  Image<std::uint8_t> mask(picture.size());
  std::ranges::transform(picture.pixels(), mask.pixels().begin(), [=](Rgba8 pixel) {
    return is_cut_out ? pixel.a : std::max({pixel.r, pixel.g, pixel.b});
  });
  return mask;
}

Result<Image<Rgba8>> read_artwork(const Path& file) { return decode_artwork(file, /*is_colour=*/true); }

}  // namespace oriel
