#include "io/image/decode.hpp"

#include "io/image/colour_tags.hpp"
#include "io/image/exr.hpp"
#include "io/image/icc.hpp"

namespace oriel {
namespace {

/// How far the JPEG decoder may shrink. It must leave the last halving to the sharper filter, and divide the
/// region exactly, since it drops a remainder and that would stretch the picture against its depth.
int shrink_on_load(const Picture& picture, Size scaled) {
  if (picture.format != PictureFormat::jpeg) return 1;
  const Rect area = picture.orientation.stored(picture.region, picture.whole);
  const int most = std::min(picture.region.width / scaled.width, picture.region.height / scaled.height) / 2;
  int shrink = 8;
  while (shrink > 1 && (shrink > most || (area.x | area.y | area.width | area.height) % shrink != 0))
    shrink /= 2;
  return shrink;
}

/// Floats are linear light with white at 1, so a profile tells only their primaries.
LightPicture read_floats(const vips::VImage& image) {
  constexpr int strip_rows = 16;
  const std::optional<IccLight> profile = IccLight::open(blob_of(image, VIPS_META_ICC_NAME));
  LightPicture light(
      {image.width(), image.height()},
      profile ? profile->primaries() : change_of_primaries(ColourSpace::srgb, ColourSpace::rec2020));
  const int bands = image.bands();
  const int colours = bands < 3 ? 1 : 3;
  const vips::VRegion strip = vips::VRegion::new_from_image(image.cast(VIPS_FORMAT_FLOAT));
  for (int y = 0; y < image.height(); ++y) {
    if (y % strip_rows == 0) strip.prepare(0, y, image.width(), std::min(strip_rows, image.height() - y));
    const auto* sample = reinterpret_cast<const float*>(strip.addr(0, y));
    for (int x = 0; x < image.width(); ++x, sample += bands)
      light.set(x, y,
                {sample[0], sample[colours / 2], sample[colours - 1], bands > colours ? sample[colours] : 1});
  }
  return light;
}

StoredColour held_light(LightPicture light, bool has_alpha) {
  StoredColour stored{.light = std::make_unique<LightPicture>(std::move(light))};
  stored.image = borrow(stored.light->pixels().view(), 4, VIPS_FORMAT_USHORT)
                     .extract_band(0, vips::VImage::option()->set("n", has_alpha ? 4 : 3))
                     .copy(vips::VImage::option()->set("interpretation", VIPS_INTERPRETATION_RGB16));
  stored.tags = stored.light->tags();
  return stored;
}

}  // namespace

Result<StoredColour> decode_colour(const Picture& picture, Size scaled, bool keeps_alpha) {
  if (picture.format == PictureFormat::exr) {
    ORIEL_TRY(LightPicture light, read_exr_colour(picture, keeps_alpha));
    return held_light(std::move(light), keeps_alpha);
  }
  const vips::VImage image = stream_region(picture, shrink_on_load(picture, scaled));
  const std::optional<ColourTags> tags = read_colour_tags(picture, blob_of(image, VIPS_META_ICC_NAME));
  if (!tags && vips_band_format_isfloat(image.format()) != 0)
    return held_light(read_floats(image), image.bands() == 2 || image.bands() > 3);
  return StoredColour{.image = image, .tags = tags};
}

vips::VImage resize(const vips::VImage& image, Size size) {
  if (image.width() == size.width && image.height() == size.height) return image;
  const double scale_x = static_cast<double>(size.width) / image.width();
  const double scale_y = static_cast<double>(size.height) / image.height();
  return image.resize(scale_x,
                      vips::VImage::option()->set("vscale", scale_y)->set("kernel", VIPS_KERNEL_LANCZOS3));
}

}  // namespace oriel
