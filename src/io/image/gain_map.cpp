#include "io/image/gain_map.hpp"

#include <glm/exponential.hpp>
#include <glm/vector_relational.hpp>
#include <sstream>

#include "io/bytes.hpp"
#include "io/depth/heif_depth.hpp"
#include "io/image/jpeg_layout.hpp"
#include "io/image/vips.hpp"
#include "io/input_file.hpp"
#include "scene/pixels.hpp"

namespace oriel {
namespace {

constexpr std::string_view apple_gain_map = "urn:com:apple:photo:2020:aux:hdrgainmap";
constexpr float sane_stops = 16;

/// As ISO 21496-1 and Ultra HDR give it. The defaults are the latter's.
struct GainCurve {
  vec3 least_stops{0};
  vec3 most_stops{0};
  vec3 gamma{1};
  vec3 sdr_offset{1.0f / 64};
  vec3 hdr_offset{1.0f / 64};
};

std::optional<GainMap> with_curve(const GainCurve& curve) {
  const auto within = [](vec3 values, float most) {
    return glm::all(glm::lessThanEqual(glm::abs(values), vec3(most)));
  };
  if (!within(curve.least_stops, sane_stops) || !within(curve.most_stops, sane_stops) ||
      !within(curve.sdr_offset, 1) || !within(curve.hdr_offset, 1) ||
      !glm::all(glm::greaterThan(curve.gamma, vec3(0))))
    return std::nullopt;
  GainMap map{.sdr_offset = curve.sdr_offset, .hdr_offset = curve.hdr_offset};
  for (int level = 0; level < 256; ++level)
    map.gains[level] =
        glm::exp2(glm::mix(curve.least_stops, curve.most_stops,
                           glm::pow(vec3(static_cast<float>(level) / 255), 1.0f / curve.gamma)));
  return map;
}

/// Two versions and flags, then fractions: two headrooms, and five numbers for each channel.
std::optional<GainMap> iso_gains(std::string_view bytes) {
  constexpr unsigned three_channels = 0x80, one_denominator = 0x08;
  constexpr std::size_t header_size = 5;
  if (bytes.size() < header_size || load<std::uint16_t>(bytes, 0, std::endian::big) != 0) return std::nullopt;
  const unsigned flags = static_cast<unsigned char>(bytes[4]);
  const int channels = (flags & three_channels) != 0 ? 3 : 1;
  std::size_t at = header_size;
  const auto word = [&]<class Word>(Word) {
    at += sizeof(Word);
    return at <= bytes.size() ? static_cast<float>(load<Word>(bytes, at - sizeof(Word), std::endian::big))
                              : NAN;
  };
  const std::optional<float> common = (flags & one_denominator) != 0 ? std::optional(word(0U)) : std::nullopt;
  const auto fraction = [&](auto kind) {
    const float above = word(kind);
    return above / (common ? *common : word(0U));
  };
  const float own_headroom = fraction(0U);
  if (const float other_headroom = fraction(0U); other_headroom <= own_headroom) return std::nullopt;
  GainCurve curve;
  for (int c = 0; c < channels; ++c) {
    for (vec3* const value :
         {&curve.least_stops, &curve.most_stops, &curve.gamma, &curve.sdr_offset, &curve.hdr_offset}) {
      (*value)[c] = value == &curve.gamma ? fraction(0U) : fraction(0);
      if (channels == 1) *value = vec3(value->x);
    }
  }
  return with_curve(curve);
}

std::optional<GainMap> ultra_hdr_gains(const XmpGroup& tags) {
  if (tags.text("GainMapMax").empty() || tags.is("BaseRenditionIsHDR", "true")) return std::nullopt;
  GainCurve curve;
  for (const auto& [name, value] : {std::pair{"GainMapMin", &curve.least_stops},
                                    {"GainMapMax", &curve.most_stops},
                                    {"Gamma", &curve.gamma},
                                    {"OffsetSDR", &curve.sdr_offset},
                                    {"OffsetHDR", &curve.hdr_offset}}) {
    std::istringstream numbers{std::string(tags.text(name))};
    numbers.imbue(std::locale::classic());
    // One number stands for all three.
    float number = 0;
    for (int c = 0; c < 3 && numbers >> number; ++c)
      for (int rest = c; rest < 3; ++rest) (*value)[rest] = number;
  }
  return with_curve(curve);
}

/// A signed fraction in Apple's maker note, whose offsets count from its own start.
std::optional<double> maker_number(std::string_view exif, std::uint16_t tag) {
  constexpr std::string_view start("Apple iOS\0\0\1MM", 14);
  constexpr std::size_t field_size = 12;
  constexpr std::endian order = std::endian::big;
  const std::string_view note = slice(exif, exif.find(start));
  const std::size_t count =
      note.size() < start.size() + 2 ? 0 : load<std::uint16_t>(note, start.size(), order);
  for (std::size_t i = 0; i < count; ++i) {
    const std::string_view field = slice(note, start.size() + 2 + i * field_size, field_size);
    if (field.size() < field_size || load<std::uint16_t>(field, 0, order) != tag) continue;
    const std::string_view value = slice(note, load<std::uint32_t>(field, 8, order), 8);
    if (value.size() < 8 || load<std::int32_t>(value, 4, order) == 0) break;
    return static_cast<double>(load<std::int32_t>(value, 0, order)) / load<std::int32_t>(value, 4, order);
  }
  return std::nullopt;
}

/// As Apple's "Applying Apple HDR effect to your photos" gives it, for a map that states none.
std::optional<double> maker_headroom(const Picture& photo) try {
  const vips::VImage header = load_picture(photo);
  const std::string_view exif = blob_of(header, VIPS_META_EXIF_NAME);
  const std::optional<double> headroom = maker_number(exif, 33);
  if (!headroom) return std::nullopt;
  const double gain = maker_number(exif, 48).value_or(0);  // The first iPhones with gain maps leave it out.
  const bool faint = gain <= 0.01;
  return std::exp2(*headroom < 1 ? (faint ? 1.8 - 20 * gain : 1.5 + 0.101 * (1 - gain))
                                 : (faint ? 3 - 70 * gain : 2 + 0.303 * (1 - gain)));
} catch (const vips::VError&) {
  vips_error_clear();
  return std::nullopt;
}

/// Its levels have the curve of BT.709, and run from no gain to the headroom.
std::optional<GainMap> apple_gains(std::optional<double> headroom) {
  if (!headroom || *headroom > std::exp2(sane_stops)) return std::nullopt;
  GainMap map{};
  for (int level = 0; level < 256; ++level) {
    const double signal = level / 255.0;
    const double share = signal < 0.081 ? signal / 4.5 : std::pow((signal + 0.099) / 1.099, 1 / 0.45);
    map.gains[level] = vec3(static_cast<float>(1 + (*headroom - 1) * share));
  }
  return map;
}

std::optional<GainMap> gains_stated_by(const JpegLayout& map, const Picture& photo) {
  constexpr std::string_view iso("urn:iso:std:iso:ts:21496:-1\0", 28);
  for (const std::string_view segment : map.metadata)
    if (std::optional gains = segment.starts_with(iso) ? iso_gains(segment.substr(iso.size())) : std::nullopt)
      return gains;
  const Xmp xmp = xmp_of(map);
  if (!xmp.merged("http://ns.apple.com/pixeldatainfo/1.0").is("AuxiliaryImageType", apple_gain_map))
    return ultra_hdr_gains(xmp.merged("http://ns.adobe.com/hdr-gain-map/1.0"));
  return apple_gains(
      xmp.merged("http://ns.apple.com/HDRGainMap/1.0").number("HDRGainMapHeadroom").or_else([&] {
        return maker_headroom(photo);
      }));
}

std::optional<GainMap> jpeg_gain_map(const Picture& photo) {
  const std::string file = read_bytes(photo.file).value_or("");
  for (const std::string_view bytes : further_pictures(jpeg_layout(file))) {
    std::optional<GainMap> map = gains_stated_by(jpeg_layout(bytes), photo);
    if (!map) continue;
    Result<Image<Rgba8>> levels = open_picture(photo.file, std::string(bytes)).and_then(read_texture);
    if (!levels) continue;
    map->levels = upright(*std::move(levels), photo.orientation);
    return map;
  }
  return std::nullopt;
}

std::optional<GainMap> heif_gain_map(const Picture& photo) {
  if (std::optional iso = read_heif_tone_map(photo.file)) {
    if (std::optional map = iso_gains(iso->metadata)) {
      map->levels = std::move(iso->levels);
      return map;
    }
  }
  const std::vector stored =
      read_heif_auxiliaries(photo.file, [](std::string_view type) { return type == apple_gain_map; });
  std::optional<GainMap> map = stored.empty() ? std::nullopt : apple_gains(maker_headroom(photo));
  if (!map) return std::nullopt;
  map->levels = Image<Rgba8>(stored.front().values.size());
  std::ranges::transform(stored.front().values.pixels(), map->levels.pixels().begin(), [&](float level) {
    return pixel_of<Rgba8>(glm::vec4(level / stored.front().white));
  });
  return map;
}

}  // namespace

float GainMap::most_gain() const { return std::max({gains.back().r, gains.back().g, gains.back().b}); }

vec3 GainMap::in_hdr(vec3 light, vec2 corner, vec2 size) const {
  const vec2 extent = extent_of(levels.size());
  const auto gain_of = [&](int x, int y) {
    const Rgba8 level = levels(std::min(x, levels.width() - 1), std::min(y, levels.height() - 1));
    return vec3(gains[level.r].r, gains[level.g].g, gains[level.b].b);
  };
  // A bilinear tap for every two texels under the pixel.
  const glm::ivec2 taps(glm::ceil(size * extent / 2.0f));
  vec3 sum(0);
  for (int j = 0; j < taps.y; ++j) {
    for (int i = 0; i < taps.x; ++i) {
      const vec2 at = glm::max((corner + size * (vec2(i, j) + 0.5f) / vec2(taps)) * extent - 0.5f, 0.0f);
      const glm::ivec2 p(at);
      const vec2 f = at - vec2(p);
      sum += glm::mix(glm::mix(gain_of(p.x, p.y), gain_of(p.x + 1, p.y), f.x),
                      glm::mix(gain_of(p.x, p.y + 1), gain_of(p.x + 1, p.y + 1), f.x), f.y);
    }
  }
  return (light + sdr_offset) * sum / static_cast<float>(taps.x * taps.y) - hdr_offset;
}

std::optional<GainMap> read_gain_map(const Picture& photo) {
  if (photo.bytes) return std::nullopt;
  std::optional<GainMap> map = photo.format == PictureFormat::jpeg   ? jpeg_gain_map(photo)
                               : photo.format == PictureFormat::heif ? heif_gain_map(photo)
                                                                     : std::nullopt;
  if (map && map->most_gain() <= 1) return std::nullopt;
  return map;
}

}  // namespace oriel
