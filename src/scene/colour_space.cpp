#include "scene/colour_space.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/gtc/color_space.hpp>
#include <glm/matrix.hpp>

namespace oriel {
namespace {

// ITU-R BT.2100, tables 4 and 5.
constexpr double pq_m1 = 2610.0 / 16384, pq_m2 = 2523.0 / 32;
constexpr double pq_c1 = 3424.0 / 4096, pq_c2 = 2413.0 / 128, pq_c3 = 2392.0 / 128;
constexpr double hlg_a = 0.17883277, hlg_b = 0.28466892, hlg_c = 0.55991073;

/// Here and in its inverse, light is a share of the peak.
double share_at(ColourSpace space, double level) {
  if (space == ColourSpace::linear) return level;
  if (space == ColourSpace::hlg)
    return level <= 0.5 ? level * level / 3 : (std::exp((level - hlg_c) / hlg_a) + hlg_b) / 12;
  if (space != ColourSpace::pq) return glm::convertSRGBToLinear(glm::dvec1(level)).x;
  const double power = std::pow(level, 1 / pq_m2);
  return std::pow(std::max(power - pq_c1, 0.0) / (pq_c2 - pq_c3 * power), 1 / pq_m1);
}

double level_at(ColourSpace space, double share) {
  if (space == ColourSpace::linear) return share;
  if (space == ColourSpace::hlg)
    return share <= 1.0 / 12 ? std::sqrt(3 * share) : hlg_a * std::log(12 * share - hlg_b) + hlg_c;
  if (space != ColourSpace::pq) return glm::convertLinearToSRGB(glm::dvec1(share), 2.4).x;
  const double power = std::pow(share, pq_m1);
  return std::pow((pq_c1 + pq_c2 * power) / (1 + pq_c3 * power), pq_m2);
}

vec3 with_system_gamma(vec3 light, float gamma) {
  return light * std::pow(std::max(glm::dot(light, rec2020_luminance), 1e-9f), gamma - 1);
}

}  // namespace

float peak_of(ColourSpace space) {
  if (space == ColourSpace::hlg) return std::pow(hlg_peak_nits / reference_white_nits, 1 / hlg_system_gamma);
  return space == ColourSpace::pq ? pq_peak_nits / reference_white_nits : 1;
}

float light_of(ColourSpace space, float level) {
  return peak_of(space) * static_cast<float>(share_at(space, level));
}

float level_of(ColourSpace space, float light) {
  return static_cast<float>(level_at(space, std::clamp(light / peak_of(space), 0.0f, 1.0f)));
}

LevelTable::LevelTable(ColourSpace space) : per_peak_(1 / peak_of(space)), levels_(steps + 2) {
  for (int step = 0; step < steps + 2; ++step)
    levels_[step] = static_cast<float>(level_at(space, std::pow(std::min(step, steps) / double{steps}, 4)));
}

std::array<vec2, 3> primaries_of(ColourSpace space) {
  if (space == ColourSpace::srgb || space == ColourSpace::linear)
    return {{{0.640f, 0.330f}, {0.300f, 0.600f}, {0.150f, 0.060f}}};
  if (space == ColourSpace::p3) return {{{0.680f, 0.320f}, {0.265f, 0.690f}, {0.150f, 0.060f}}};
  return {{{0.708f, 0.292f}, {0.170f, 0.797f}, {0.131f, 0.046f}}};
}

mat3 xyz_from(const std::array<vec2, 3>& primaries, vec2 white) {
  const auto xyz = [](vec2 xy) { return vec3(xy, 1 - xy.x - xy.y); };
  const mat3 unscaled(xyz(primaries[0]) / xyz(white), xyz(primaries[1]) / xyz(white),
                      xyz(primaries[2]) / xyz(white));
  const vec3 gains = glm::inverse(unscaled) * vec3(1);
  return {unscaled[0] * gains[0], unscaled[1] * gains[1], unscaled[2] * gains[2]};
}

mat3 change_of_primaries(ColourSpace from, ColourSpace to) {
  if (primaries_of(from) == primaries_of(to)) return mat3(1);
  return glm::inverse(xyz_from(primaries_of(to))) * xyz_from(primaries_of(from));
}

vec3 from_displayed(ColourSpace space, vec3 light) {
  return space == ColourSpace::hlg ? with_system_gamma(light, 1 / hlg_system_gamma) : light;
}

vec3 displayed(ColourSpace space, vec3 light) {
  return space == ColourSpace::hlg ? with_system_gamma(light, hlg_system_gamma) : light;
}

vec3 light_like_srgb(ColourSpace space, vec3 levels) {
  return from_displayed(space,
                        change_of_primaries(ColourSpace::srgb, space) * glm::convertSRGBToLinear(levels));
}

SrgbLookalike::SrgbLookalike(ColourSpace space)
    : space_(space), primaries_(change_of_primaries(ColourSpace::srgb, space)), level_of_(space) {}

vec3 SrgbLookalike::operator()(vec3 levels) const {
  if (space_ == ColourSpace::srgb) return levels;
  const vec3 light = from_displayed(space_, primaries_ * glm::convertSRGBToLinear(levels));
  return {level_of_(light.r), level_of_(light.g), level_of_(light.b)};
}

}  // namespace oriel
