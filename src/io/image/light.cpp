#include "io/image/light.hpp"

namespace oriel {
namespace {

constexpr int peak_levels = 4095;
constexpr std::int64_t pixels_per_stray = 1000;
constexpr float half_float_rounding = 0.005f;

}  // namespace

LightPicture::LightPicture(Size size, const mat3& rec2020_from_own)
    : pixels_(size),
      rec2020_from_own_(rec2020_from_own),
      srgb_from_own_(change_of_primaries(ColourSpace::rec2020, ColourSpace::srgb) * rec2020_from_own),
      counts_(peak_levels + 1) {}

void LightPicture::set(int x, int y, glm::vec4 light) {
  constexpr float most_half = 65504;
  for (int c = 0; c < 4; ++c)
    light[c] = std::isnan(light[c]) ? 0 : std::clamp(light[c], -most_half, most_half);
  const vec3 srgb = srgb_from_own_ * vec3(light);
  vec3 wide = rec2020_from_own_ * vec3(light);
  const bool is_beyond_srgb = std::min({srgb.r, srgb.g, srgb.b}) < -half_float_rounding;
  wide_count_ += is_beyond_srgb ? 1 : 0;
  // Such a colour can pass 1 in sRGB's primaries without being bright.
  const vec3 shown = is_beyond_srgb ? wide : srgb;
  if (const float most = std::max({shown.r, shown.g, shown.b}); most > 1 + half_float_rounding) {
    ++counts_[static_cast<int>(level_of_(most) * peak_levels)];
    wide *= std::min(1.0f, pq_peak_nits / reference_white_nits / most);  // Clipping would change its hue.
  }
  pixels_(x, y) = pixel_of<Rgba16>({level_of_(wide.r), level_of_(wide.g), level_of_(wide.b), light.a});
}

ColourTags LightPicture::tags() const {
  ColourTags tags = tags_of(ColourSpace::pq);
  tags.peak_nits = reference_white_nits;
  std::int64_t strays = pixels_.size().area() / pixels_per_stray;
  for (int level = peak_levels; level > 0 && strays >= 0; --level) {
    strays -= counts_[level];
    if (strays < 0) tags.peak_nits *= light_of(ColourSpace::pq, static_cast<float>(level) / peak_levels);
  }
  return tags;
}

ColourSpace LightPicture::space() const {
  if (tags().peak_nits > reference_white_nits) return ColourSpace::pq;
  return wide_count_ > pixels_.size().area() / pixels_per_stray ? ColourSpace::rec2020 : ColourSpace::srgb;
}

}  // namespace oriel
