#include "prepare/band.hpp"

#include "prepare/cliffs.hpp"

namespace oriel {
namespace {

constexpr float faintest_cover = 0.01f;

}  // namespace

Band band_round_cliffs(const Sheet& sheet, const Image<float>& cover, const BandWidths& widths) {
  Band band{.sides = Surfaces(sheet.size())};
  std::vector<float> reaches_px;
  for (const Cliff& cliff : highest_cliffs(sheet, find_cliffs(sheet), ripple_share)) {
    const float near = at(sheet.disparity, cliff.at);
    const float far = at(sheet.disparity, cliff.across);
    band.shores.push_back({.at = cliff.at, .across = cliff.across, .sides = {near, far, 1}});
    band.shores.push_back({.at = cliff.across, .across = cliff.at, .sides = {near, far, 0}});
    reaches_px.append_range(std::array{widths.inward_px(), widths.outward_px(near - far)});
  }
  band.flood = flood(sheet.size(), band.shores, [&](const Band::Shore& shore, Point p) {
    const bool is_covered = shore.sides.share == 0 && at(cover, p) > faintest_cover;
    const float reach_px = reaches_px[&shore - band.shores.data()] * (is_covered ? 2.0f : 1.0f);
    return (at(sheet.disparity, p) > shore.sides.middle()) == (shore.sides.share == 1) &&
           static_cast<float>(length_squared(p - shore.at)) <= reach_px * reach_px;
  });
  parallel_texels(sheet.size(), [&](Point p) {
    const float own = at(sheet.disparity, p);
    Sides& sides = at(band.sides, p);
    sides = band.holds(p) ? band.shore_of(p).sides : Sides::single(own);
    (sides.share == 1 ? sides.near : sides.far) = own;
  });
  return band;
}

Image<float> clear_of_outlines(const Sheet& sheet, const Band& band, const BandWidths& widths,
                               const std::function<bool(Point)>& is_unfit) {
  Image<float> pure = copied(sheet.disparity);
  parallel_each(band.flood.reached, [&](Point p) {
    const float outside_px = band.outside_px(p);
    if (std::abs(outside_px) > widths.doubt_px() && !is_unfit(p)) return;
    const bool on_spine = std::ranges::none_of(eight_ways, [&](Point way) {
      const Point q = clamped(sheet.size(), p + way);
      return !band.holds(q) || (band.outside_px(q) - outside_px) * (outside_px < 0 ? -1.0f : 1.0f) > 0.6f;
    });
    if (!on_spine) at(pure, p) = impure;
  });
  return pure;
}

}  // namespace oriel
