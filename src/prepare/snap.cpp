#include "prepare/snap.hpp"

#include <numeric>
#include <span>
#include <utility>

#include "prepare/disparity.hpp"
#include "prepare/five_taps.hpp"
#include "prepare/reduce.hpp"
#include "prepare/settle.hpp"

namespace oriel {
namespace {

/// How much the map's own say weighs against that of a pixel's colour.
constexpr float map_weight = 0.5f;
/// A pixel of mixed colour goes with the near side, or it would stay behind as a ghost.
constexpr float least_near_share = 0.3f;

/// A map with this many texels for each pixel is as fine as the picture.
constexpr float sharp_scale = 0.66f;

/// Joint bilateral upsampling (Kopf et al. 2007) of which side a pixel is on, in place of its depth. The
/// pixels of one texel have the same voters, so those are kept for a row of texels, in stars of eight.
class Ballot {
 public:
  Ballot(const Surfaces& surfaces, const Image<Rgba8>& guide, int reach)
      : surfaces_(&surfaces),
        guide_(&guide),
        reach_(reach),
        stars_({.width = reach, .height = surfaces.width()}),
        rows_(surfaces.width(), -1) {}

  [[nodiscard]] float near_share(Point texel, const Sides& own, vec3 colour) {
    if (std::exchange(rows_[texel.x], texel.y) != texel.y) gather(texel, own);
    Eight near{};
    Eight all{};
    for (const Star& star : stars_of(texel)) {
      for (std::size_t i = 0; i < eight_ways.size(); ++i) {
        const float like = likeness({star.red[i], star.green[i], star.blue[i]}, colour);
        near[i] += like * like * star.near_weight[i];
        all[i] += like * like * star.weight[i];
      }
    }
    return std::reduce(near.begin(), near.end(), map_weight * own.share) /
           std::reduce(all.begin(), all.end(), map_weight);
  }

 private:
  using Eight = std::array<float, eight_ways.size()>;
  struct Star {
    Eight red, green, blue, weight, near_weight;
  };

  [[nodiscard]] std::span<Star> stars_of(Point texel) { return std::span(stars_.row(texel.x), reach_); }

  void gather(Point texel, const Sides& own) {
    for (int stride = 1; Star& star : stars_of(texel)) {
      const float nearness = 1 / static_cast<float>(stride * stride);
      for (std::size_t i = 0; i < eight_ways.size(); ++i) {
        const Point q = clamped(surfaces_->size(), texel + stride * eight_ways[i]);
        const float share = share_in(*surfaces_, own, q);
        const Rgba8 colour = at(*guide_, q);
        star.red[i] = colour.r;
        star.green[i] = colour.g;
        star.blue[i] = colour.b;
        // A texel that is itself on the outline says little.
        star.weight[i] = std::abs(2 * share - 1) * nearness;
        star.near_weight[i] = share > 0.5f ? star.weight[i] : 0;
      }
      ++stride;
    }
  }

  const Surfaces* surfaces_;
  const Image<Rgba8>* guide_;
  int reach_;
  Image<Star> stars_;      ///< A row for each column of texels,
  std::vector<int> rows_;  ///< and which texel of that column they belong to.
};

}  // namespace

Image<float> snapped_depth(ImageView<const Rgba8> colour, ImageView<const float> inverse_depth,
                           Rect depth_area) {
  const DisparityScale scale = disparity_scale(inverse_depth, 0);
  Image<float> reduced;
  if (GridMapping::stretching(inverse_depth.size(), depth_area).scale.x >= sharp_scale) {
    const EdgeSurvey edges = survey_edges(inverse_depth, scale.per_unit);
    // A map as sharp as the picture is trusted, and its near side grows to take the mixed colours along.
    if (!edges.is_blurred() && !edges.is_crowded())
      return filtered(
          resampled_depth({.colour = colour, .inverse_depth = inverse_depth, .depth_area = depth_area}),
          [](const FiveTaps& t) { return glm::max(glm::max(t[1], t[2]), t[3]); });
    // Any other is at least halved. That averages out a video's ringing, which would fray its outlines.
    const float factor = std::max(2.0f, enlargement_of(edges, Care::quick));
    reduced = averaged_down(inverse_depth, reduced_by(inverse_depth.size(), factor));
    inverse_depth = reduced;
  }

  const SettledMap map = settle(inverse_depth, scale, depth_area.size(), Care::quick);
  const Surfaces& surfaces = map.surfaces;
  const Size size = surfaces.size();
  const GridMapping on_map = GridMapping::stretching(size, depth_area);
  Image<Rgba8> guide(size);
  parallel_texels(size, [&](Point p) {
    at(guide, p) = at(colour, texel_near(colour.size(), (vec2(p) - on_map.origin) / on_map.scale));
  });

  const int reach = std::max(2, static_cast<int>(std::lround(map.edges.width)));
  Image<float> depth(colour.size());
  const PlacedSurfaces placed(surfaces, on_map, colour.width());
  const auto snap_row = [&](int y, Ballot& ballot) {
    const std::span row(depth.row(y), depth.width());
    placed.walk(y, row.data(), [&](Point p, const Sides& sides) {
      const bool is_near = sides.jump() > 0 && ballot.near_share(texel_near(size, on_map.of(p)), sides,
                                                                 rgb(at(colour, p))) > least_near_share;
      return is_near ? sides.near : sides.far;
    });
    std::ranges::transform(row, row.begin(), [scale](float value) { return scale.inverse_depth_of(value); });
  };
  // In fixed bands, since a texel's voters are chosen for the first of its pixels that a band holds.
  constexpr int band_rows = 24;
  parallel_for((colour.height() + band_rows - 1) / band_rows, [&](int band) {
    Ballot ballot(surfaces, guide, reach);
    for (int y = band * band_rows; y < std::min((band + 1) * band_rows, colour.height()); ++y)
      snap_row(y, ballot);
  });
  return depth;
}

}  // namespace oriel
