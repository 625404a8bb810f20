#include "io/video/colour_converter.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

extern "C" {
#include <libavutil/csp.h>
}

// libavutil has the curves and the primaries. libswscale's own tone mapping is not used: it darkens all of a
// picture, so that HDR's white comes out at 150 of 255.

namespace oriel {
namespace {

constexpr int sample_count = 1 << 16;

/// Light, in which the reference white is 1. For HLG it is the scene's.
double tagged_light(int transfer, double signal) {
  if (transfer == AVCOL_TRC_SMPTE2084) {
    std::array<double, 3> nits{signal, signal, signal};
    av_csp_itu_eotf(AVCOL_TRC_SMPTE2084)(10'000, 0, nits.data());
    return nits[0] / reference_white_nits;
  }
  if (transfer == AVCOL_TRC_ARIB_STD_B67)
    return peak_of(ColourSpace::hlg) * av_csp_trc_func_inv_from_id(AVCOL_TRC_ARIB_STD_B67)(signal);
  // Browsers show the usual curves of video as sRGB's.
  return transfer == AVCOL_TRC_LINEAR ? signal : av_csp_trc_func_inv_from_id(AVCOL_TRC_IEC61966_2_1)(signal);
}

mat3 xyz_from_tagged(AVColorPrimaries id) {
  const AVColorPrimariesDesc& own = *av_csp_primaries_desc_from_id(id);
  const auto xy = [](AVCIExy colour) { return vec2(av_q2d(colour.x), av_q2d(colour.y)); };
  return xyz_from({xy(own.prim.r), xy(own.prim.g), xy(own.prim.b)}, xy(own.wp));
}

/// The most light that a display gives.
float displayed_peak(ColourSpace space) { return displayed(space, vec3(peak_of(space))).g; }

bool is_wide(int primaries) {
  return primaries == AVCOL_PRI_BT2020 || primaries == AVCOL_PRI_SMPTE431 || primaries == AVCOL_PRI_SMPTE432;
}

/// Leaves light up to a knee as it is, and from there eases `peak` down to 1, by equation 4 of Reinhard and
/// others, "Photographic tone reproduction for digital images" (2002).
float eased(float light, float peak) {
  constexpr float knee = 0.5f;  // Above skin and most other surfaces.
  if (light <= knee) return light;
  const float over = (std::min(light, peak) - knee) / (1 - knee);
  const float most = (peak - knee) / (1 - knee);
  return knee + (1 - knee) * over * (1 + over / (most * most)) / (1 + over);
}

/// Clipping alone would turn the shading of a vivid petal or a neon sign into one flat colour. So the clipped
/// colour is darkened, or mixed with white, until it has its luminance again.
vec3 within_gamut(vec3 light, float peak, vec3 luminance) {
  const vec3 clipped = glm::clamp(light, 0.0f, peak);
  if (clipped == light) return light;
  const float wanted = std::clamp(glm::dot(light, luminance), 0.0f, peak);
  const float has = glm::dot(clipped, luminance);
  if (has > wanted) return clipped * (wanted / has);
  return has < wanted ? glm::mix(clipped, vec3(peak), (wanted - has) / (peak - has)) : clipped;
}

}  // namespace

bool ColourTags::is_hdr() const {
  return transfer == AVCOL_TRC_SMPTE2084 || transfer == AVCOL_TRC_ARIB_STD_B67;
}

bool ColourTags::differs_from_srgb() const {
  return is_hdr() || is_wide(primaries) || transfer == AVCOL_TRC_LINEAR || !full_range;
}

ColourSpace ColourTags::space() const {
  if (is_hdr()) return transfer == AVCOL_TRC_SMPTE2084 ? ColourSpace::pq : ColourSpace::hlg;
  if (!is_wide(primaries)) return ColourSpace::srgb;
  return primaries == AVCOL_PRI_BT2020 ? ColourSpace::rec2020 : ColourSpace::p3;
}

ColourTags tags_of(ColourSpace space) {
  switch (space) {
    case ColourSpace::srgb:
      return {AVCOL_PRI_BT709, AVCOL_TRC_IEC61966_2_1};
    case ColourSpace::p3:
      return {AVCOL_PRI_SMPTE432, AVCOL_TRC_IEC61966_2_1};
    case ColourSpace::rec2020:
      return {AVCOL_PRI_BT2020, AVCOL_TRC_IEC61966_2_1};
    case ColourSpace::pq:
      return {AVCOL_PRI_BT2020, AVCOL_TRC_SMPTE2084};
    case ColourSpace::hlg:
      return {AVCOL_PRI_BT2020, AVCOL_TRC_ARIB_STD_B67};
    default:
      return {AVCOL_PRI_BT709, AVCOL_TRC_LINEAR};
  }
}

ColourConverter::ColourConverter(const ColourTags& tags, ColourSpace space, float gain)
    : tags_(tags),
      space_(space),
      changes_nothing_(tags.space() == space && tags.full_range && tags.transfer != AVCOL_TRC_LINEAR &&
                       (space == ColourSpace::srgb || tags.primaries == tags_of(space).primaries)),
      from_peak_(gain * (tags.space() == ColourSpace::pq ? tags.peak_nits / reference_white_nits
                                                         : displayed_peak(tags.space()))),
      to_peak_(displayed_peak(space)),
      light_(sample_count),
      level_of_(space),
      luminance_(glm::transpose(xyz_from(primaries_of(space)))[1]) {
  const double black = tags.full_range ? 0 : 16 << 8;
  const double white = tags.full_range ? sample_count - 1 : 235 << 8;
  for (int sample = 0; sample < sample_count; ++sample)
    light_[sample] = static_cast<float>(
        tagged_light(tags.transfer, std::clamp((sample - black) / (white - black), 0.0, 1.0)));

  const int primaries =
      tags.is_hdr() && tags.primaries == AVCOL_PRI_UNSPECIFIED ? int{AVCOL_PRI_BT2020} : tags.primaries;
  primaries_ =
      glm::inverse(xyz_from(primaries_of(space))) *
      xyz_from_tagged(is_wide(primaries) ? static_cast<AVColorPrimaries>(primaries) : AVCOL_PRI_BT709);
}

vec3 ColourConverter::light(Rgba16 pixel) const {
  const vec3 own(light_[pixel.r], light_[pixel.g], light_[pixel.b]);
  return tags_.transfer == AVCOL_TRC_ARIB_STD_B67 ? displayed(ColourSpace::hlg, own) : own;
}

Rgba16 ColourConverter::encoded(vec3 light, std::uint16_t alpha) const {
  light = primaries_ * light;
  // All three are scaled alike, which keeps the hue.
  if (const float most = std::max({light.r, light.g, light.b}) / to_peak_; from_peak_ > to_peak_ && most > 0)
    light *= eased(most, from_peak_ / to_peak_) / most;
  light = within_gamut(light, to_peak_, luminance_);
  if (space_ == ColourSpace::hlg) light = from_displayed(space_, light);
  auto pixel = pixel_of<Rgba16>({level_of_(light.r), level_of_(light.g), level_of_(light.b), 0});
  pixel.a = alpha;
  return pixel;
}

}  // namespace oriel
