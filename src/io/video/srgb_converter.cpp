#include "io/video/srgb_converter.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "core/srgb.hpp"

extern "C" {
#include <libavutil/csp.h>
}

// libavutil has the curves and the primaries. libswscale's own tone mapping is not used: it darkens all of a
// picture, so that HDR's white comes out at 150 of 255.

namespace oriel {
namespace {

constexpr float reference_white_nits = 203;  // ITU-R BT.2408.
constexpr float hlg_peak_nits = 1000;
constexpr float hlg_system_gamma = 1.2f;
constexpr int sample_count = 1 << 16;
constexpr int light_steps = 1 << 14;  // Several to each of sRGB's darkest codes.

/// Light, in which the reference white is 1. For HLG it is the scene's, in which the peak is 1.
double light_of(int transfer, double signal) {
  if (transfer == AVCOL_TRC_SMPTE2084) {
    std::array<double, 3> nits{signal, signal, signal};
    av_csp_itu_eotf(AVCOL_TRC_SMPTE2084)(10'000, 0, nits.data());
    return nits[0] / reference_white_nits;
  }
  // Browsers show the usual curves of video as sRGB's.
  const bool has_own_curve = transfer == AVCOL_TRC_ARIB_STD_B67 || transfer == AVCOL_TRC_LINEAR;
  return av_csp_trc_func_inv_from_id(has_own_curve ? static_cast<AVColorTransferCharacteristic>(transfer)
                                                   : AVCOL_TRC_IEC61966_2_1)(signal);
}

/// To XYZ that is scaled to make the primaries' own white (1, 1, 1).
mat3 xyz_from(AVColorPrimaries id) {
  const AVColorPrimariesDesc& own = *av_csp_primaries_desc_from_id(id);
  const auto xyz = [](AVCIExy colour) {
    const vec2 xy(av_q2d(colour.x), av_q2d(colour.y));
    return vec3(xy, 1 - xy.x - xy.y);
  };
  const vec3 white = xyz(own.wp);
  const mat3 unscaled(xyz(own.prim.r) / white, xyz(own.prim.g) / white, xyz(own.prim.b) / white);
  const vec3 gains = glm::inverse(unscaled) * vec3(1);
  return {unscaled[0] * gains[0], unscaled[1] * gains[1], unscaled[2] * gains[2]};
}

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

}  // namespace

bool ColourTags::is_hdr() const {
  return transfer == AVCOL_TRC_SMPTE2084 || transfer == AVCOL_TRC_ARIB_STD_B67;
}

bool ColourTags::differs_from_srgb() const {
  return is_hdr() || is_wide(primaries) || transfer == AVCOL_TRC_LINEAR || !full_range;
}

SrgbConverter::SrgbConverter(const ColourTags& tags)
    : tags_(tags), light_(sample_count), codes_(light_steps + 1) {
  const double black = tags.full_range ? 0 : 16 << 8;
  const double white = tags.full_range ? sample_count - 1 : 235 << 8;
  for (int sample = 0; sample < sample_count; ++sample)
    light_[sample] =
        static_cast<float>(light_of(tags.transfer, std::clamp((sample - black) / (white - black), 0.0, 1.0)));
  for (int step = 0; step <= light_steps; ++step)
    codes_[step] = srgb8_from_linear(static_cast<float>(step) / light_steps);

  const int primaries =
      tags.is_hdr() && tags.primaries == AVCOL_PRI_UNSPECIFIED ? int{AVCOL_PRI_BT2020} : tags.primaries;
  if (is_wide(primaries))
    srgb_from_own_ =
        glm::inverse(xyz_from(AVCOL_PRI_BT709)) * xyz_from(static_cast<AVColorPrimaries>(primaries));
}

Rgba8 SrgbConverter::operator()(Rgba16 pixel) const {
  vec3 light(light_[pixel.r], light_[pixel.g], light_[pixel.b]);
  const bool is_hlg = tags_.transfer == AVCOL_TRC_ARIB_STD_B67;
  if (is_hlg) {  // ITU-R BT.2100, table 5.
    const float luminance = glm::dot(light, vec3(0.2627f, 0.6780f, 0.0593f));
    light *= hlg_peak_nits / reference_white_nits * std::pow(luminance, hlg_system_gamma - 1);
  }
  light = srgb_from_own_ * light;
  // All three are scaled alike, which keeps the hue.
  if (const float most = std::max({light.r, light.g, light.b}); tags_.is_hdr() && most > 0)
    light *=
        eased(most, std::max(1.0f, (is_hlg ? hlg_peak_nits : tags_.peak_nits) / reference_white_nits)) / most;
  const glm::ivec3 step(glm::clamp(light, 0.0f, 1.0f) * float{light_steps} + 0.5f);
  return {.r = codes_[step.r],
          .g = codes_[step.g],
          .b = codes_[step.b],
          .a = static_cast<std::uint8_t>(pixel.a >> 8)};
}

}  // namespace oriel
