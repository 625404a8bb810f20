#include "prepare/peel.hpp"

#include "prepare/flood.hpp"
#include "prepare/hidden_depth.hpp"

namespace oriel {
namespace {

/// The transparent width on each side of a cliff that LayeredImage promises.
constexpr int moat_px = 2;

/// Puts a texel, as the photo shows it, in the sheet behind.
void copy_back(Peeled& peeled, const Sheet& whole, Point p) {
  if (at(whole.colour, p).a == 0) return;
  at(peeled.behind.colour, p) = at(whole.colour, p);
  at(peeled.behind.disparity, p) = at(whole.disparity, p);
  at(peeled.holes, p) = 0;
}

/// Works outward from `rim` over whatever is farther away: first the skirt, then as much again of the far
/// side is cleared, then one ring is held by both sheets so that no crack opens between them.
/// Returns the texels that were cleared.
Mask dig_moats(Peeled& peeled, const Sheet& whole, std::vector<Point> rim) {
  Mask cleared(whole.size(), 0);
  Image<float> overhead = peeled.front.disparity.clone();
  std::vector<Point> next;
  std::vector<float> heights;
  for (int ring = 0; ring <= 2 * moat_px; ++ring, rim.swap(next)) {
    heights = parallel_map(rim, [&](Point p) { return at(overhead, p); });
    next.clear();
    for (std::size_t i = 0; i < rim.size(); ++i) {
      for (const Point way : eight_ways) {
        const Point q = clamped(whole.size(), rim[i] + way);
        if (at(overhead, q) >= heights[i] - cliff_px) continue;
        at(overhead, q) = heights[i];
        next.push_back(q);
      }
    }
    for (const Point p : next) {
      if (ring < moat_px) {
        at(peeled.front.disparity, p) = at(overhead, p);
        peeled.skirt.push_back(p);
      }
      if (ring < 2 * moat_px) {
        at(peeled.front.colour, p).a = 0;
        at(cleared, p) = 1;
      }
      if (at(cleared, p) != 0 || at(peeled.front.colour, p).a == 255) copy_back(peeled, whole, p);
    }
  }
  return cleared;
}

/// The skirt is not seen, but the cubic filter reads it, so it takes the colours of what is.
void colour_skirt(Sheet& front, const std::vector<Point>& skirt) {
  const std::vector colours = parallel_map(skirt, [&](Point p) {
    glm::vec4 sum(rgb(at(front.colour, p)), 1);
    for (const int distance_px : {1, 2}) {
      for (const Point way : eight_ways) {
        const Rgba8 texel = at(front.colour, clamped(front.size(), p + way * distance_px));
        if (texel.a == 0) continue;
        const int apart = length_squared(way * distance_px);
        sum +=
            glm::vec4(rgb(texel), 1) * (static_cast<float>(64 * texel.a) / static_cast<float>(apart * apart));
      }
    }
    return to_texel(vec3(sum) / sum.w, 0);
  });
  for (std::size_t i = 0; i < skirt.size(); ++i) at(front.colour, skirt[i]) = colours[i];
}

}  // namespace

Peeled peel(const Sheet& sheet, const std::vector<Cliff>& cliffs, const MatteScale& scale) {
  Peeled peeled{.front = sheet.clone(), .behind = sheet.clone(), .holes = Mask(sheet.size(), 0)};
  for (Rgba8& texel : peeled.behind.colour.pixels()) texel.a = 0;
  const auto open_hole = [&](Point p) {
    at(peeled.behind.colour, p).a = 255;
    at(peeled.holes, p) = 1;
  };

  const int pad_px = 2 * moat_px + static_cast<int>(scale.unit_px);
  const Flood band = continue_far_surfaces(sheet.disparity, cliffs, pad_px, peeled.behind.disparity);
  parallel_each(band.reached, open_hole);

  peeled.matte = matte_of(sheet, cliffs, band, peeled.behind.disparity, scale);
  std::vector<Point> rim;
  rim.reserve(peeled.matte.size() + cliffs.size());
  for (const MatteTexel& texel : peeled.matte) {
    at(peeled.front.colour, texel.at) = texel.foreground;
    at(peeled.front.disparity, texel.at) = texel.near;
    at(peeled.behind.disparity, texel.at) = texel.far;
    open_hole(texel.at);
    if (texel.outside_px > 0) rim.push_back(texel.at);
  }
  for (const Cliff& cliff : cliffs) rim.push_back(cliff.at);

  // Wherever the front sheet fades out, at the ends of a moat too, the one behind must be whole.
  for (const Point p : points_of(dilated(dig_moats(peeled, sheet, std::move(rim)), 2)))
    if (at(sheet.colour, p).a != 0) at(peeled.behind.colour, p).a = 255;
  return peeled;
}

void finish_front(Peeled& peeled, const Sheet& whole) {
  parallel_each(peeled.matte, [&](const MatteTexel& texel) {
    const Point p = texel.at;
    if (at(peeled.holes, p) != 0 || at(peeled.front.colour, p).a == 255)
      unmix(at(whole.colour, p), texel, at(peeled.front.colour, p), at(peeled.behind.colour, p));
  });
  colour_skirt(peeled.front, peeled.skirt);
}

void clear_band_ends(Sheet& layer, const Sheet& whole) {
  const Size size = layer.size();
  const std::vector ends = collect_rows<Point>(size.height, [&](int y, std::vector<Point>& found) {
    for (int x = 0; x < size.width; ++x) {
      if (whole.colour(x, y).a == 0) continue;
      const bool is_end = std::ranges::any_of(four_ways, [&](Point way) {
        const Point q = clamped(size, Point(x, y) + way);
        return at(whole.colour, q).a == 0 &&
               std::abs(at(layer.disparity, q) - layer.disparity(x, y)) > 2 * cliff_px;
      });
      if (is_end) found.emplace_back(x, y);
    }
  });
  for (const Point p : ends) {
    at(layer.colour, p).a = 0;
    for (const Point way : eight_ways) at(layer.colour, clamped(size, p + way)).a = 0;
  }
}

}  // namespace oriel
