#include "prepare/hair.hpp"

#include "prepare/samples.hpp"

namespace oriel {
namespace {

// Rings round an outline, in shares of the hair's reach past the depth's own doubt.
constexpr float close_ring = 0.15f;
constexpr float control_ring = 0.4f;
constexpr float sampled_ring = 0.7f;

/// What a texel in a ring is expected to be. It does not depend on the ring, or the two could not be
/// compared.
constexpr Prior open_mind{.near = 0.02f, .mixed = 0.2f};

/// From the mean alphas of the close ring and the control ring, and the close ring's by the depth map.
float hairiness_of(float found, float by_chance, float by_depth) {
  // Hair that the depth map does not hint at must stand out from chance more clearly.
  const float hinted = glm::smoothstep(0.02f, 0.06f, by_depth);
  const float bar = glm::mix(6 * by_chance + 0.02f, 1.5f * by_chance, hinted);
  return glm::smoothstep(0.01f, 0.08f, found - bar);
}

}  // namespace

OutlineCells survey_hair(const Sheet& sheet, const Band& band, const Image<float>& cover,
                         const BandWidths& widths) {
  const auto ring_of = [&](Point p) { return (band.outside_px(p) - widths.doubt_px()) / widths.hair_px; };
  // A quarter of the texels are enough for a mean.
  const std::vector asked =
      collect_rows<Point>(sheet.size().height / 2, [&](int row, std::vector<Point>& found) {
        for (Point p(0, 2 * row); p.x < sheet.size().width; ++p.x) {
          if ((p.x / shared_px + p.y / shared_px) % 2 != 0 || !band.holds(p)) continue;
          const float ring = ring_of(p);
          if ((ring > 0 && ring < close_ring) || (ring > control_ring && ring < sampled_ring))
            found.push_back(p);
        }
      });
  const Image<float> pure = clear_of_outlines(
      sheet, band, widths, [&](Point p) { return band.outside_px(p) > 0 && ring_of(p) < sampled_ring; });
  Image<Prior> priors = filled(sheet.size(), Prior{});
  for (const Point p : asked) at(priors, p) = open_mind;
  const Image<AlphaEstimate> estimates =
      estimate_alphas(sheet.colour, band, pure, priors, widths.sampling_px());

  OutlineTally close(band, widths);
  OutlineTally control(band, widths);
  OutlineTally covered(band, widths);
  for (const Point p : asked) {
    const bool is_close = ring_of(p) < close_ring;
    (is_close ? close : control).add(p, at(estimates, p).alpha);
    if (is_close) covered.add(p, at(cover, p));
  }
  OutlineCells found = close.means();
  // A narrow gap has no control ring, and so no hair.
  const OutlineCells by_chance = control.means_against(close);
  const OutlineCells by_depth = covered.means();
  for (std::ptrdiff_t i = 0; i < found.cells.size().area(); ++i)
    found.cells[i] = hairiness_of(found.cells[i], by_chance.cells[i], by_depth.cells[i]);
  return found;
}

}  // namespace oriel
