#include "prepare/outlines.hpp"

#include <glm/matrix.hpp>

#include "prepare/heal.hpp"
#include "prepare/matte.hpp"
#include "prepare/poles.hpp"
#include "prepare/reduce.hpp"
#include "prepare/thin_things.hpp"

namespace oriel {
namespace {

/// The side of the whole photo when its matte is solved, unless the depth map has more detail than that.
constexpr float matte_side_px = 900;
/// How far out hair is looked for, as a share of that side.
constexpr float hair_reach = 0.04f;
constexpr float least_hair_px = 8;

/// A camera's matte, from 0 to 1, for each texel of a picture of `size`.
Image<float> placed_matte(ImageView<const std::uint8_t> matte, const GridMapping& placement, Size size) {
  Image<float> placed(size);
  parallel_texels(size, [&](Point p) {
    at(placed, p) = bilinear(matte.size(), placement.of(p),
                             [&](int x, int y) { return static_cast<float>(matte(x, y)) / 255; });
  });
  return placed;
}

/// How a texel's alpha changes with its colour, by least squares over its window.
vec3 alpha_gain(const Image<Rgba8>& colour, const Surfaces& surfaces, Point p) {
  constexpr float noise_variance = 25;
  const Sides& own = at(surfaces, p);
  const auto share_at = [&](Point q) { return own.share_of(at(surfaces, q).blended()) - own.share; };
  if (std::ranges::all_of(
          eight_ways, [&](Point way) { return std::abs(share_at(clamped(colour.size(), p + way))) < 0.01f; }))
    return vec3(0);
  mat3 squares(0);
  vec3 sum(0);
  vec3 products(0);
  float shares = 0;
  for (const Point way : eight_ways) {
    const Point q = clamped(colour.size(), p + way);
    const vec3 change = rgb(at(colour, q)) - rgb(at(colour, p));
    const float share = share_at(q);
    squares += glm::outerProduct(change, change);
    sum += change;
    products += share * change;
    shares += share;
  }
  return glm::inverse(squares - glm::outerProduct(sum, sum) / 9.0f + mat3(9 * noise_variance)) *
         (products - sum * shares / 9.0f);
}

/// Carries a matte to the photo's own size. Each window's linear function of colour gives alpha the detail
/// that the smaller picture lacks, as Levin, Lischinski and Weiss (2008) do between scales.
struct Enlarger {
  const Matte* matte;
  const Image<Rgba8>* small;
  Image<vec3> gains;  ///< Empty if the photo is no larger.

  /// For a pixel that lies in `quad`, and has two sides there.
  [[nodiscard]] MatteTexel texel(Point p, Rgba8 seen, const Quad& quad, const Sides& sides) const {
    float alpha = sides.share;
    glm::vec4 foreground(rgb(seen) * 1e-6f, 1e-6f);
    for (int i = 0; i < 4; ++i) {
      const Point q = quad.texels[i];
      const Sides& other = at(matte->surfaces, q);
      if (other.jump() == 0 || std::abs(other.near - sides.near) > sides.jump() / 2) continue;
      foreground += quad.weights[i] * glm::vec4(rgb(at(matte->estimates, q).foreground), 1);
      if (!gains.empty()) alpha += quad.weights[i] * glm::dot(at(gains, q), rgb(seen) - rgb(at(*small, q)));
    }
    constexpr float faintest = 0.03f;
    return {.at = p,
            .near = sides.near,
            .far = sides.far,
            .seen = seen,
            .foreground = to_texel(vec3(foreground) / foreground.w,
                                   to_level(255 * (alpha - faintest) / (1 - 2 * faintest))),
            .ground = at(matte->estimates, quad.closest).ground};
  }
};

OutlinedDepth enlarged(const Matte& matte, const Image<Rgba8>& small, ImageView<const Rgba8> colour) {
  const Surfaces& surfaces = matte.surfaces;
  Enlarger enlarger{.matte = &matte, .small = &small};
  if (small.size() != colour.size()) {
    enlarger.gains = Image<vec3>(small.size());
    parallel_texels(small.size(), [&](Point p) {
      if (at(surfaces, p).jump() > 0) at(enlarger.gains, p) = alpha_gain(small, surfaces, p);
    });
  }
  const GridMapping placement =
      GridMapping::stretching(small.size(), {.width = colour.width(), .height = colour.height()});
  OutlinedDepth outlined{.disparity = Image<float>(colour.size())};
  const PlacedSurfaces placed(surfaces, placement, colour.width());
  outlined.matte = collect_rows<MatteTexel>(colour.height(), [&](int y, std::vector<MatteTexel>& found) {
    placed.walk(y, outlined.disparity.row(y), [&](Point p, const Sides& sides) {
      if (sides.jump() == 0) return sides.far;
      const MatteTexel texel =
          enlarger.texel(p, at(colour, p), quad_at(small.size(), placement.of(p)), sides);
      if (texel.foreground.a < 255) found.push_back(texel);
      return texel.foreground.a > 127 ? sides.near : sides.far;
    });
  });
  return outlined;
}

}  // namespace

OutlinedDepth place_outlines(const PhotoPart& photo, const DisparityScale& scale) {
  const Size whole = photo.depth_area.size();
  const SettledMap map = settle(photo.inverse_depth, scale, whole, Care::full);
  const float map_side = side_of(map.surfaces.size());
  const float reduction = std::max(1.0f, side_of(whole) / std::max(matte_side_px, map_side));
  const Size size = reduced_by(photo.colour.size(), reduction);
  const GridMapping on_photo =
      GridMapping::stretching(photo.colour.size(), {.width = size.width, .height = size.height});
  const GridMapping on_map = on_photo.then(GridMapping::stretching(map.surfaces.size(), photo.depth_area));

  Sheet sheet{.colour = averaged_down(photo.colour, size), .disparity = Image<float>(size)};
  Image<float> given(size);
  MatteHints hints{.cover = Image<float>(size)};
  const PlacedSurfaces placed(map.surfaces, on_map, size.width);
  parallel_for(size.height, [&](int y) {
    for (Rgba8& texel : std::span(sheet.colour.row(y), size.width)) texel.a = 255;
    std::fill_n(hints.cover.row(y), size.width, 0.0f);
    std::vector<std::pair<int, float>> settled;
    placed.walk(y, given.row(y), [&](Point p, const Sides& sides) {
      settled.emplace_back(p.x, sides.settled());
      at(hints.cover, p) = sides.share;
      return sides.blended();
    });
    std::copy_n(given.row(y), size.width, sheet.disparity.row(y));
    for (const auto [x, disparity] : settled) sheet.disparity(x, y) = disparity;
  });
  if (photo.people.width() > 0)
    hints.people = placed_matte(
        photo.people, on_photo.then(GridMapping::stretching(photo.people.size(), photo.depth_area)), size);

  const float side_px = side_of(whole) / reduction;
  const BandWidths widths{.blur_px = std::max(1.0f, map.edges.width * side_px / map_side),
                          .hair_px = std::max(least_hair_px, hair_reach * side_px)};
  if (map.edges.is_blurred()) complete_poles(sheet, given, widths.blur_px);
  Matte matte = solve_matte(sheet, hints, widths);
  if (map.edges.is_blurred())
    restore_thin_things(matte.surfaces, given, sheet.disparity, widths.blur_px, scale.most);
  heal_steps(matte.surfaces, sheet.colour, map.noise, widths.blur_px);
  return enlarged(matte, sheet.colour, photo.colour);
}

}  // namespace oriel
