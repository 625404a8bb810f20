#include "io/image/icc.hpp"

#include <lcms2.h>

#include <algorithm>
#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

namespace oriel {
namespace {

using IccProfile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;

IccProfile opened_profile(std::string_view bytes) {
  return {bytes.empty() ? nullptr
                        : cmsOpenProfileFromMem(bytes.data(), static_cast<cmsUInt32Number>(bytes.size())),
          cmsCloseProfile};
}

IccProfile built_profile(ColourSpace space, bool linear) {
  // As the fourth of the parametric curves takes them.
  constexpr std::array srgb_curve{2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
  const std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)> curve(
      linear ? cmsBuildGamma(nullptr, 1) : cmsBuildParametricToneCurve(nullptr, 4, srgb_curve.data()),
      cmsFreeToneCurve);
  const auto point = [](vec2 xy) { return cmsCIExyY{xy.x, xy.y, 1}; };
  const auto [red, green, blue] = primaries_of(space);
  const cmsCIExyY white = point(d65_white);
  const cmsCIExyYTRIPLE primaries{point(red), point(green), point(blue)};
  const std::array curves{curve.get(), curve.get(), curve.get()};
  IccProfile profile(curve ? cmsCreateRGBProfile(&white, &primaries, curves.data()) : nullptr,
                     cmsCloseProfile);
  if (!profile) throw std::bad_alloc();
  return profile;
}

}  // namespace

std::string icc_profile_of(ColourSpace space) {
  const IccProfile profile = built_profile(space, space == ColourSpace::linear);
  const std::unique_ptr<cmsMLU, decltype(&cmsMLUfree)> name(cmsMLUalloc(nullptr, 1), cmsMLUfree);
  cmsMLUsetASCII(name.get(), "en", "US",
                 space == ColourSpace::p3        ? "Display P3"
                 : space == ColourSpace::rec2020 ? "Rec. 2020 with the sRGB curve"
                 : space == ColourSpace::linear  ? "Linear sRGB"
                                                 : "sRGB");
  cmsWriteTag(profile.get(), cmsSigProfileDescriptionTag, name.get());
  cmsUInt32Number size = 0;
  cmsSaveProfileToMem(profile.get(), nullptr, &size);
  std::string bytes(size, '\0');
  cmsSaveProfileToMem(profile.get(), bytes.data(), &size);
  // A fixed date, so that a picture is the same file whenever it is made.
  constexpr std::size_t date_at = 24;
  constexpr std::string_view date("\x07\xE8\0\1\0\1\0\0\0\0\0\0", 12);
  return bytes.replace(date_at, date.size(), date);
}

std::optional<ColourTags> icc_colour_tags(std::string_view profile) {
  const IccProfile opened = opened_profile(profile);
  const auto* const signal =
      opened ? static_cast<const cmsVideoSignalType*>(cmsReadTag(opened.get(), cmsSigcicpTag)) : nullptr;
  if (signal == nullptr) return std::nullopt;
  return ColourTags{.primaries = signal->ColourPrimaries,
                    .transfer = signal->TransferCharacteristics,
                    .full_range = signal->VideoFullRangeFlag != 0};
}

std::optional<IccLight> IccLight::open(std::string_view profile) {
  const IccProfile from = opened_profile(profile);
  if (!from || cmsGetColorSpace(from.get()) != cmsSigRgbData) return std::nullopt;
  void* const transform =
      cmsCreateTransform(from.get(), TYPE_RGBA_16, built_profile(ColourSpace::rec2020, true).get(),
                         TYPE_RGB_FLT, INTENT_PERCEPTUAL, cmsFLAGS_NOCACHE);
  if (transform == nullptr) return std::nullopt;
  IccLight light;
  light.transform_ = std::shared_ptr<void>(transform, cmsDeleteTransform);
  if (cmsIsMatrixShaper(from.get()) == 0 || cmsIsCLUT(from.get(), INTENT_PERCEPTUAL, LCMS_USED_AS_INPUT) != 0)
    return light;

  std::vector<Rgba16> pure;
  for (int step = 0; step <= steps; ++step) {
    const auto level = static_cast<std::uint16_t>(std::min(step * (65536 / steps), 65535));
    pure.append_range(std::array<Rgba16, 3>{{{level, 0, 0, 0}, {0, level, 0, 0}, {0, 0, level, 0}}});
  }
  std::vector<vec3> lights(pure.size());
  light(pure, lights);
  // Black need not be zero, and must count once.
  for (std::size_t i = 0; i < lights.size(); i += 3)
    light.ramps_.push_back({lights[i], lights[i + 1] - lights[0], lights[i + 2] - lights[0]});
  return light;
}

void IccLight::operator()(std::span<const Rgba16> pixels, std::span<vec3> light) const {
  if (ramps_.empty()) {
    cmsDoTransform(transform_.get(), pixels.data(), light.data(),
                   static_cast<cmsUInt32Number>(pixels.size()));
    return;
  }
  const auto ramp = [&](int channel, int level) {
    constexpr int step_levels = 65536 / steps;
    const int step = level / step_levels;
    // The last step is a level short.
    const auto width = static_cast<float>(step == steps - 1 ? step_levels - 1 : step_levels);
    return glm::mix(ramps_[step][channel], ramps_[step + 1][channel],
                    static_cast<float>(level % step_levels) / width);
  };
  std::ranges::transform(pixels, light.begin(),
                         [&](Rgba16 p) { return ramp(0, p.r) + ramp(1, p.g) + ramp(2, p.b); });
}

mat3 IccLight::primaries() const {
  constexpr std::array<Rgba16, 3> pure{{{65535, 0, 0, 0}, {0, 65535, 0, 0}, {0, 0, 65535, 0}}};
  std::array<vec3, 3> light{};
  (*this)(pure, light);
  return {light[0], light[1], light[2]};
}

ColourSpace IccLight::gamut() const {
  constexpr float rounding = 0.01f;  // Profiles of one space differ by less.
  for (const ColourSpace space : {ColourSpace::srgb, ColourSpace::p3}) {
    const mat3 own = change_of_primaries(ColourSpace::rec2020, space) * primaries();
    if (glm::all(glm::greaterThan(glm::min(glm::min(own[0], own[1]), own[2]), vec3(-rounding)))) return space;
  }
  return ColourSpace::rec2020;
}

}  // namespace oriel
