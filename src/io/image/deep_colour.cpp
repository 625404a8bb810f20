#include "io/image/deep_colour.hpp"

#include "core/parallel.hpp"
#include "io/image/cylinder.hpp"
#include "io/image/decode.hpp"
#include "io/image/gain_map.hpp"
#include "io/image/icc.hpp"

namespace oriel {
namespace {

std::optional<IccLight> profile_of(const StoredColour& stored) {
  if (stored.tags || stored.image.bands() < 3) return std::nullopt;
  return IccLight::open(blob_of(stored.image, VIPS_META_ICC_NAME));
}

/// Three bands of floats from 0 to 65535, and a fourth if it has alpha. All but RGB becomes sRGB.
vips::VImage rgb_floats(const StoredColour& stored, bool has_rgb_profile) {
  vips::VImage image = stored.image;
  if (!stored.tags && !has_rgb_profile && image.get_typeof(VIPS_META_ICC_NAME) != 0)
    image = image.icc_transform("srgb", vips::VImage::option()
                                            ->set("embedded", true)
                                            ->set("intent", VIPS_INTENT_PERCEPTUAL)
                                            ->set("depth", 16));
  const bool is_deep =
      image.format() == VIPS_FORMAT_USHORT && (image.interpretation() == VIPS_INTERPRETATION_RGB16 ||
                                               image.interpretation() == VIPS_INTERPRETATION_GREY16);
  if (!is_deep) {
    // A narrow range keeps its black and white at the same top bits.
    image = image.colourspace(VIPS_INTERPRETATION_sRGB).cast(VIPS_FORMAT_UCHAR);
    const double gain = !stored.tags || stored.tags->full_range ? deep_levels : 256;
    std::vector<double> gains(image.bands(), deep_levels);
    std::fill_n(gains.begin(), 3, gain);
    image = image.linear(gains, 0);
  }
  if (image.bands() < 3) image = image[0].bandjoin(image[0]).bandjoin(image);
  return image.extract_band(0, vips::VImage::option()->set("n", std::min(image.bands(), 4)))
      .cast(VIPS_FORMAT_FLOAT);
}

/// What is transparent must not bleed into the filter.
vips::VImage resized_rgba(const vips::VImage& image, Size size) {
  if (image.bands() == 3) return resize(image, size).bandjoin(65535.0);
  const auto deep_alpha = [] { return vips::VImage::option()->set("max_alpha", 65535.0); };
  return resize(image.premultiply(deep_alpha()), size).unpremultiply(deep_alpha());
}

/// How a picture's samples become those of a frame.
struct SampleMeaning {
  std::optional<IccLight> profile;
  std::optional<GainMap> gain;
  ColourConverter converter;

  /// `corner` is that of the row's first pixel. It and `pixel_size` are in shares of the whole photo.
  void convert(std::span<Rgba16> row, vec2 corner, vec2 pixel_size) const {
    if (!profile && !gain) {
      std::ranges::transform(row, row.begin(), std::cref(converter));
      return;
    }
    std::vector<vec3> light(row.size());
    if (profile) (*profile)(row, light);
    for (int x = 0; x < std::ssize(row); ++x) {
      if (!profile) light[x] = converter.light(row[x]);
      if (gain) light[x] = gain->in_hdr(light[x], corner + vec2(x, 0) * pixel_size, pixel_size);
      row[x] = converter.encoded(light[x], row[x].a);
    }
  }
};

void lay_over(std::span<Rgba16> row, float ground) {
  for (Rgba16& pixel : row) {
    if (pixel.a == 65535) continue;
    const glm::vec4 levels = levels_of(pixel);
    pixel = pixel_of<Rgba16>({glm::mix(vec3(ground), vec3(levels), levels.a), 1});
  }
}

}  // namespace

Result<Image<Rgba16>> read_deep_colour(const Picture& picture, Size scaled, Rect crop,
                                       const PixelFormat& format) try {
  if (picture.is_cylinder) {
    Picture flat = picture;
    flat.is_cylinder = false;
    ORIEL_TRY(
        const Image<Rgba16> columns,
        read_deep_colour(flat, scaled, {.x = crop.x, .width = crop.width, .height = scaled.height}, format));
    const Image<Rgba16> rows = equirect_from_cylinder(columns.view(), *picture.part);
    return Image<Rgba16>(rows.view().crop({.y = crop.y, .width = crop.width, .height = crop.height}));
  }
  ORIEL_TRY(const StoredColour stored, decode_colour(picture, scaled, format.alpha));
  std::optional<IccLight> profile = profile_of(stored);
  const Rect area = picture.orientation.stored(crop, scaled);
  Image<Rgba16> samples(area.size());
  (resized_rgba(rgb_floats(stored, profile.has_value()), picture.orientation.turn(scaled))
       .crop(area.x, area.y, area.width, area.height) +
   0.5)
      .cast(VIPS_FORMAT_USHORT)
      .write(borrow(samples.view(), 4, VIPS_FORMAT_USHORT));
  samples = upright(std::move(samples), picture.orientation);

  const ColourTags tags = profile ? tags_of(ColourSpace::rec2020) : stored.tags.value_or(ColourTags());
  std::optional<GainMap> gain =
      is_hdr(format.space) && !tags.is_hdr() ? read_gain_map(picture) : std::nullopt;
  const float most_gain = gain ? gain->most_gain() : 1;
  const SampleMeaning meaning{std::move(profile), std::move(gain),
                              ColourConverter(tags, format.space, most_gain)};
  const vec2 whole = extent_of(picture.whole);
  const vec2 pixel_size = extent_of(picture.region.size()) / extent_of(scaled) / whole;
  const float white = level_of(format.space, 1);
  parallel_for(samples.height(), [&](int y) {
    const std::span row(samples.row(y), samples.width());
    meaning.convert(row,
                    vec2(picture.region.x, picture.region.y) / whole + vec2(crop.x, crop.y + y) * pixel_size,
                    pixel_size);
    if (!format.alpha) lay_over(row, white);
  });
  return samples;
} catch (const vips::VError& error) {
  return damaged(picture, error);
}

Result<PixelFormat> pixel_format_of(const Picture& picture) try {
  ORIEL_TRY(const StoredColour stored, decode_colour(picture, picture.region.size()));
  const int bits = stored.image.format() == VIPS_FORMAT_UCHAR ? 8 : 16;
  if (stored.light) return PixelFormat{stored.light->space(), bits};
  const std::optional<IccLight> profile = profile_of(stored);
  const ColourSpace space = profile ? profile->gamut() : stored.tags.value_or(ColourTags()).space();
  if (!is_hdr(space) && read_gain_map(picture)) return PixelFormat{ColourSpace::pq, bits};
  // Spread over the widest gamut, 8 bits would be coarser than the picture's own.
  return PixelFormat{space, profile && space == ColourSpace::rec2020 ? std::max(bits, 10) : bits};
} catch (const vips::VError& error) {
  return damaged(picture, error);
}

}  // namespace oriel
