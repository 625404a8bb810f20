#include "prepare/priors.hpp"

#include "prepare/hair.hpp"

namespace oriel {
namespace {

/// Where colour cannot tell, the near surface grows by this much: a sliver of ground that moves with it is
/// far less visible than a sliver of it left on the ground.
constexpr float growth_px = 0.2f;
/// The chance that a texel on the depth's outline is mixed, and that one beside a hairy outline is.
constexpr float mixed_on_outline = 0.4f;
constexpr float mixed_by_hair = 0.3f;
/// However sharp the depth is, the photo's own outline is soft over about this many texels.
constexpr float lens_blur_px = 1.5f;
constexpr float mixed_by_lens = 0.1f;
constexpr float camera_noise = 0.03f;
/// This share of hair covers its texel.
constexpr float solid_hair = 0.2f;
/// With less chance of hair than these, a texel may be sampled as ground, and is not even asked.
constexpr float unlikely_hair = 0.005f;
constexpr float no_hair = 0.002f;

/// The depth's outline is usually a small share of its blur out of place, and now and then far more, so the
/// chance that a texel is on the wrong side has a heavy tail.
Prior prior_by_depth(float outside_px, float hair, const BandWidths& widths) {
  if (outside_px > widths.inward_px() + widths.fringe_px() && hair < no_hair) return {};
  const float z = (outside_px - growth_px) / widths.error_px();
  const float root = 1 / (1 + 0.15f * std::abs(z));
  const float fourth = root * root * root * root;
  const float wrong = fourth * fourth / 2;
  const float near = z > 0 ? wrong : 1 - wrong;
  const float softness = 1 / (1 + outside_px * outside_px / (lens_blur_px * lens_blur_px));
  const float mixed =
      std::clamp(2 * mixed_on_outline * wrong + mixed_by_lens * softness * softness + hair, 1e-6f, 0.9f);
  return {.near = (1 - mixed) * std::max(near, solid_hair * std::min(hair, 1.0f)), .mixed = mixed};
}

/// A camera's matte is soft, and made at half the photo's size, so the colour still has a say. It has none
/// where the matte is full, nor where it is empty and the depth agrees.
Prior prior_by_camera(float alpha, float outside_px) {
  if (alpha == 1 || (alpha == 0 && outside_px > 0)) return {.near = alpha, .mixed = 0};
  const float mixed = std::clamp(6 * alpha * (1 - alpha), 1e-3f, 0.9f);
  return {.near = (1 - mixed) * std::clamp(glm::smoothstep(0.3f, 0.9f, alpha), 1e-4f, 1 - 1e-3f),
          .mixed = mixed};
}

/// From 0 to 1: whether each outline is a person's. An arm before a body is not, nor is a thing before a
/// person.
OutlineCells outlines_of_people(const Band& band, const Image<float>& people, const BandWidths& widths) {
  OutlineTally near(band, widths);
  OutlineTally far(band, widths);
  for (const Point p : band.flood.reached) {
    const float outside_px = band.outside_px(p);
    if (outside_px < 0) near.add(p, at(people, p));
    if (outside_px > widths.hair_px / 2) far.add(p, at(people, p));
  }
  OutlineCells found = near.means();
  const OutlineCells behind = far.means();
  for (std::ptrdiff_t i = 0; i < found.cells.size().area(); ++i)
    found.cells[i] = glm::smoothstep(0.3f, 0.6f, found.cells[i] - behind.cells[i]);
  return found;
}

}  // namespace

Expectations expectations_of(const Sheet& sheet, const Band& band, const MatteHints& hints,
                             const BandWidths& widths) {
  const OutlineCells hairiness = survey_hair(sheet, band, hints.cover, widths);
  const OutlineCells of_people =
      hints.people.empty() ? OutlineCells() : outlines_of_people(band, hints.people, widths);
  Image<Prior> priors(sheet.size());
  Mask unfit(sheet.size());
  parallel_each(band.flood.reached, [&](Point p) {
    const float outside_px = band.outside_px(p);
    const float left = std::max(0.2f, 1 - outside_px / widths.hair_px);
    const float hair =
        outside_px > 0 ? hairiness.at(p) * (mixed_by_hair * left * left + at(hints.cover, p)) : 0;
    Prior& prior = at(priors, p);
    prior = prior_by_depth(outside_px, hair, widths);
    at(unfit, p) = hair > unlikely_hair ? 1 : 0;
    if (hints.people.empty()) return;
    const float trust = of_people.at(band.shore_of(p).at);
    const Prior known = prior_by_camera(at(hints.people, p), outside_px);
    prior = {.near = glm::mix(prior.near, known.near, trust),
             .mixed = glm::mix(prior.mixed, known.mixed, trust)};
    if (trust > 0.5f)
      at(unfit, p) = std::abs(at(hints.people, p) - at(band.sides, p).share) > camera_noise ? 1 : 0;
  });
  return {.priors = std::move(priors),
          .pure = clear_of_outlines(sheet, band, widths, [&](Point p) { return at(unfit, p) != 0; })};
}

}  // namespace oriel
