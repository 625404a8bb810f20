#include "prepare/peel.hpp"

#include "prepare/flood.hpp"

namespace oriel {
namespace {

/// The transparent width on each side of a cliff that LayeredImage promises.
constexpr int moat_px = 2;

/// The far side of a cliff, and the near surface that may reach out over it.
struct Overhang {
  Point at;
  Point outline;
  float near;
};

std::vector<MatteTexel> texels_round_outlines(const Sheet& sheet, const std::vector<Cliff>& cliffs, const Flood& band,
                                              const Image<float>& hidden, const MatteScale& scale) {
  std::vector<Overhang> overhangs;
  overhangs.reserve(cliffs.size());
  for (const Cliff& cliff : cliffs)
    overhangs.push_back({.at = cliff.across, .outline = cliff.at, .near = at(sheet.disparity, cliff.at)});
  const Flood outside = flood(sheet.size(), overhangs, [&](const Overhang& overhang, Point p) {
    return at(sheet.disparity, p) < overhang.near - cliff_px / 2 && at(sheet.colour, p).a != 0 &&
           static_cast<float>(length_squared(p - overhang.outline)) <= scale.reach_px * scale.reach_px;
  });

  const auto distance_px = [](Point a, Point b) { return glm::length(vec2(a - b)); };
  return collect_rows<MatteTexel>(sheet.size().height, [&](int y, std::vector<MatteTexel>& found) {
    for (int x = 0; x < sheet.size().width; ++x) {
      const Point p(x, y);
      const std::int32_t over = outside.seed(x, y);
      const std::int32_t under = band.seed(x, y);
      if ((over == Flood::none && under == Flood::none) || sheet.colour(x, y).a == 0) continue;
      // A texel between a nearer and a farther surface belongs to the closer outline.
      const float out_px = over == Flood::none ? scale.reach_px * 2 : distance_px(p, overhangs[over].outline) - 0.5f;
      const float in_px = under == Flood::none ? scale.reach_px * 2 : distance_px(p, cliffs[under].at) + 0.5f;
      const bool inner = in_px <= TUNE(INNER, 1.5) * scale.grow_px;
      const float own = sheet.disparity(x, y);
      if (over != Flood::none && (out_px <= 2 * scale.grow_px || (!inner && out_px <= in_px))) {
        found.push_back({.at = p, .outline = overhangs[over].outline, .outside_px = out_px, .near = overhangs[over].near, .far = own});
      } else if (inner) {
        found.push_back({.at = p, .outline = cliffs[under].at, .outside_px = -in_px, .near = own, .far = hidden(x, y)});
      }
    }
  });
}

/// Keeps the outer texels that show some of the near surface and are joined to it by others that do.
void drop_loose_texels(std::vector<MatteTexel>& matte, const Sheet& sheet) {
  Mask loose(sheet.size(), 0);
  std::vector<Point> joined;
  for (const MatteTexel& texel : matte) {
    if (texel.alpha == 0 || texel.outside_px < 0) continue;
    if (texel.outside_px < 2 || texel.stray) {
      joined.push_back(texel.at);
    } else {
      at(loose, texel.at) = 1;
    }
  }
  for (std::size_t next = 0; next < joined.size(); ++next) {
    for (const Point way : eight_ways) {
      const Point q = clamped(sheet.size(), joined[next] + way);
      if (std::exchange(at(loose, q), 0) != 0) joined.push_back(q);
    }
  }
  std::erase_if(matte, [&](const MatteTexel& texel) {
    return texel.outside_px > 0 && (texel.alpha == 0 || at(loose, texel.at) != 0);
  });
}

/// Puts a texel, as the photo shows it, in the sheet behind.
void copy_back(Peeled& peeled, const Sheet& whole, Point p) {
  if (at(whole.colour, p).a == 0) return;
  at(peeled.behind.colour, p) = at(whole.colour, p);
  at(peeled.behind.disparity, p) = at(whole.disparity, p);
  at(peeled.holes, p) = 0;
}

/// Extends the near surfaces at `rim` by a transparent skirt, and clears the far side for as wide again.
/// Returns the texels that were cleared.
std::vector<Point> dig_moats(Peeled& peeled, const Sheet& whole, const std::vector<Point>& rim) {
  struct Spread {
    Point at;
    float disparity;
  };
  std::vector<Spread> front;
  front.reserve(rim.size());
  for (const Point p : rim)
    front.push_back({.at = p, .disparity = at(peeled.front.disparity, p)});

  std::vector<Point> cleared;
  std::vector<Spread> next;
  Image<float> overhead = peeled.front.disparity.clone();
  for (int ring = 0; ring < 2 * moat_px + static_cast<int>(TUNE(UL, 1)); ++ring, front.swap(next)) {
    next.clear();
    for (const Point way : eight_ways) {
      for (const Spread& from : front) {
        const Point q = clamped(whole.size(), from.at + way);
        if (at(overhead, q) >= from.disparity - cliff_px) continue;
        at(overhead, q) = from.disparity;
        next.push_back({.at = q, .disparity = from.disparity});
        if (ring >= 2 * moat_px) {
          if (at(peeled.front.colour, q).a == 255) copy_back(peeled, whole, q);
          continue;
        }
        if (ring < moat_px) {
          at(peeled.front.disparity, q) = from.disparity;
          peeled.skirt.push_back(q);
        }
        at(peeled.front.colour, q).a = 0;
        copy_back(peeled, whole, q);
        cleared.push_back(q);
      }
    }
  }
  return cleared;
}

/// Where the front sheet fades out, the one behind must be whole: it gets a copy of the texels round about.
void underlap(Peeled& peeled, const Sheet& whole, const std::vector<Point>& cleared) {
  Mask near_cleared(whole.size(), 0);
  for (const Point p : cleared) at(near_cleared, p) = 1;
  for (const Point p : points_of(dilated(near_cleared, 2))) {
    if (at(whole.colour, p).a == 0 || at(peeled.behind.colour, p).a != 0) continue;
    at(peeled.behind.colour, p).a = 255;
  }
}

}  // namespace

Peeled peel(const Sheet& sheet, const std::vector<Cliff>& cliffs, const MatteScale& scale) {
  Peeled peeled{.front = sheet.clone(), .behind = sheet.clone(), .holes = Mask(sheet.size(), 0)};
  for (Rgba8& texel : peeled.behind.colour.pixels()) texel.a = 0;
  lap("clone");

  const int pad_px = 2 * moat_px + static_cast<int>(TUNE(INNER, 1.5) * scale.grow_px);
  const Flood band = continue_far_surfaces(sheet.disparity, cliffs, pad_px, peeled.behind.disparity);
  parallel_each(band.reached, [&](Point p) {
    at(peeled.behind.colour, p).a = 255;
    at(peeled.holes, p) = 1;
  });

  std::vector<MatteTexel> matte = texels_round_outlines(sheet, cliffs, band, peeled.behind.disparity, scale);
  lap("matte texels");
  estimate_matte(matte, sheet, scale);
  drop_loose_texels(matte, sheet);
  lap("matte");
  std::vector<Point> rim;
  rim.reserve(matte.size() + cliffs.size());
  for (const MatteTexel& texel : matte) {
    at(peeled.front.colour, texel.at) = to_texel(texel.foreground, to_level(255 * texel.alpha));
    at(peeled.front.disparity, texel.at) = texel.near;
    at(peeled.behind.disparity, texel.at) = texel.far;
    at(peeled.behind.colour, texel.at).a = 255;
    at(peeled.holes, texel.at) = 1;
    if (texel.outside_px > 0) rim.push_back(texel.at);
  }
  for (const Cliff& cliff : cliffs) rim.push_back(cliff.at);

  underlap(peeled, sheet, dig_moats(peeled, sheet, rim));
  lap("moats");
  peeled.matte = std::move(matte);
  return peeled;
}

void unmix_outlines(Peeled& peeled, const Sheet& whole) {
  parallel_each(peeled.matte, [&](const MatteTexel& texel) {
    const Point p = texel.at;
    if (at(peeled.holes, p) != 0)
      unmix(at(whole.colour, p), texel.certainty, at(peeled.front.colour, p), at(peeled.behind.colour, p));
  });

  // The skirt is not seen, but the cubic filter reads its colour.
  std::vector<Rgba8> colours(peeled.skirt.size());
  parallel_each(peeled.skirt, [&](const Point& p) {
    glm::vec4 sum(rgb(at(peeled.front.colour, p)), 1);
    for (const int distance_px : {1, 2}) {
      for (const Point way : eight_ways) {
        const Rgba8 texel = at(peeled.front.colour, clamped(whole.size(), p + way * distance_px));
        const int closeness = length_squared(way * distance_px);
        sum += glm::vec4(rgb(texel), 1) * (static_cast<float>(64 * texel.a) / static_cast<float>(closeness * closeness));
      }
    }
    colours[&p - peeled.skirt.data()] = to_texel(vec3(sum) / sum.w, 0);
  });
  for (std::size_t i = 0; i < colours.size(); ++i) at(peeled.front.colour, peeled.skirt[i]) = colours[i];
}

void clear_cliffs(Sheet& layer, const Sheet& whole, bool is_last) {
  const Size size = layer.size();
  Mask torn(size, 0);
  parallel_for(size.height, [&](int y) {
    for (int x = 0; x < size.width; ++x) {
      if (whole.colour(x, y).a == 0) continue;
      for (const Point way : four_ways) {
        const Point q = clamped(size, Point(x, y) + way);
        if (std::abs(at(layer.disparity, q) - layer.disparity(x, y)) > 2 * cliff_px && ((is_last && TUNE(LASTCLR, 0) > 0) || at(whole.colour, q).a == 0))
          torn(x, y) = 1;
      }
    }
  });
  for (const Point p : points_of(dilated(torn, moat_px - 1))) at(layer.colour, p).a = 0;
}

}  // namespace oriel
