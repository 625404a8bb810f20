#include "prepare/matte.hpp"

#include <limits>
#include <memory>

#include "prepare/closed_form.hpp"
#include "prepare/priors.hpp"

namespace oriel {
namespace {

/// How much a texel's own estimate weighs against the matting Laplacian, for each unit of its precision.
constexpr float sample_weight = 0.01f;
constexpr float least_variance = 0.003f;
// Alphas past these are noise.
constexpr float faintest_alpha = 0.05f;
constexpr float fullest_alpha = 0.93f;
/// The glow round an outline, in levels, is about its contrast squared over this: 10 for a bright thing on a
/// dark wall.
constexpr float glow_contrast = 4000;
/// Ground with less grain than this, in levels, is plain.
constexpr int plain_grain = 5;

/// Each tile is solved with this much round the part that is kept.
constexpr int tile_overlap_px = 8;
constexpr int kept_px = MattingTile::side - 2 * tile_overlap_px;

/// Depth is solved for in place of alpha. The two are linear in each other across any one outline, and depth
/// also has a meaning where three surfaces meet.
void solve_tile(const Sheet& sheet, const Band& band, const Image<AlphaEstimate>& estimates, Point first,
                Surfaces& solved) {
  const Point corner = first - tile_overlap_px;
  const auto tile = std::make_unique_for_overwrite<MattingTile>();
  const float level = at(sheet.disparity, first);
  for (int i = 0; i < MattingTile::texels; ++i) {
    const Point within(i % MattingTile::side, i / MattingTile::side);
    const Point p = clamped(sheet.size(), corner + within);
    const vec3 colour = rgb(at(sheet.colour, p)) / 255.0f - 0.5f;
    for (int c = 0; c < 3; ++c) tile->colour[c][i] = colour[c];
    const Sides& sides = at(band.sides, p);
    const bool held = band.holds(p);
    tile->value[i] = sides.far - level + (held ? at(estimates, p).alpha * sides.jump() : 0);
    const bool is_free =
        held && at(estimates, p).variance > 0 &&
        within == glm::clamp(within, MattingTile::rim, MattingTile::side - 1 - MattingTile::rim);
    tile->weight[i] = is_free ? sample_weight / (at(estimates, p).variance + least_variance) : 0;
  }
  solve_matting(*tile);
  for (int i = 0; i < kept_px * kept_px; ++i) {
    const Point p = first + Point(i % kept_px, i / kept_px);
    if (!inside(sheet.size(), p) || !band.holds(p)) continue;
    const Point within = p - corner;
    at(solved, p).share =
        at(solved, p).share_of(level + tile->value[within.y * MattingTile::side + within.x]);
  }
}

void solve_tiles(const Sheet& sheet, const Band& band, const Image<AlphaEstimate>& estimates,
                 Surfaces& solved) {
  // Most of the band is searched for hair and has none.
  constexpr float least_change = 0.1f;
  Mask needed({.width = (sheet.size().width + kept_px - 1) / kept_px,
               .height = (sheet.size().height + kept_px - 1) / kept_px},
              0);
  const std::vector changed = parallel_select(band.flood.reached, [&](Point p) {
    return std::abs(at(estimates, p).alpha - at(band.sides, p).share) > least_change;
  });
  for (const Point p : changed) at(needed, p / kept_px) = 1;
  const std::vector<Point> tiles = points_of(needed);
  parallel_for(static_cast<int>(tiles.size()),
               [&](int i) { solve_tile(sheet, band, estimates, tiles[i] * kept_px, solved); });
}

/// Noise is cut off at both ends, so that most texels end up wholly on one surface.
void clip_noise(const Band& band, Surfaces& solved) {
  parallel_each(band.flood.reached, [&](Point p) {
    float& share = at(solved, p).share;
    share = std::clamp((share - faintest_alpha) / (fullest_alpha - faintest_alpha), 0.0f, 1.0f);
  });
}

/// Gives back to its own surface whatever the matte took from it without joining it to the other: that only
/// happens to have the other's colour.
void drop_loose_texels(const Band& band, Surfaces& solved) {
  for (const float side : {0.0f, 1.0f}) {
    Mask loose = empty_mask(solved.size());
    const std::vector anchors = parallel_select(band.flood.reached, [&](Point p) {
      if (at(band.sides, p).share != side || at(solved, p).share == side) return false;
      at(loose, p) = std::abs(band.outside_px(p)) < 2 ? 0 : 1;
      return at(loose, p) == 0;
    });
    erase_connected(loose, anchors, std::numeric_limits<int>::max());
    for (const Point p : points_of(loose)) at(solved, p).share = side;
  }
}

/// Leaves two sides only to the texels at an outline, and to the fringe round it. Glow, sharpening and the
/// tips of fur fade out there more gradually than alpha can measure, and on plain ground they would stay as a
/// ghost.
void trim_band(const Sheet& sheet, const Band& band, int fringe_px, Matte& matte) {
  Surfaces& solved = matte.surfaces;
  Mask outline = empty_mask(solved.size());
  parallel_each(band.flood.reached, [&](Point p) {
    const Sides& own = at(solved, p);
    const auto differs = [&](Point way) {
      return std::abs(share_in(solved, own, p + way) - own.share) > 0.5f;
    };
    at(outline, p) = (own.share > 0 && own.share < 1) || std::ranges::any_of(four_ways, differs) ? 1 : 0;
  });
  const Mask beside = dilated(outline, 1);
  const Mask fringe = dilated(outline, fringe_px);
  parallel_each(band.flood.reached, [&](Point p) {
    Sides& sides = at(solved, p);
    AlphaEstimate& estimate = at(matte.estimates, p);
    const float contrast = glm::length(rgb(estimate.foreground) - rgb(at(sheet.colour, p)));
    const std::uint8_t glow = to_level(contrast * contrast / glow_contrast);
    // Samples from so close are tainted by the glow, and cannot show it. But ground that is all one colour
    // has none.
    const bool may_glow = estimate.ground.grain + estimate.ground.stray > 0;
    if (may_glow && at(fringe, p) != 0) estimate.ground.stray = std::max(estimate.ground.stray, glow);
    const bool is_plain = may_glow && estimate.ground.grain < std::max(plain_grain, glow / 3);
    if (sides.share == 0 && at(is_plain ? fringe : beside, p) == 0) sides = Sides::single(sides.far);
  });
}

}  // namespace

Matte solve_matte(const Sheet& sheet, const MatteHints& hints, const BandWidths& widths) {
  const Band band = band_round_cliffs(sheet, hints.cover, widths);
  const Expectations expected = expectations_of(sheet, band, hints, widths);
  Matte matte{
      .surfaces = copied(band.sides),
      .estimates = estimate_alphas(sheet.colour, band, expected.pure, expected.priors, widths.sampling_px())};
  solve_tiles(sheet, band, matte.estimates, matte.surfaces);
  clip_noise(band, matte.surfaces);
  drop_loose_texels(band, matte.surfaces);
  trim_band(sheet, band, static_cast<int>(widths.fringe_px()), matte);
  return matte;
}

}  // namespace oriel
