#include "prepare/peel.hpp"

#include "prepare/front.hpp"
#include "prepare/hidden_depth.hpp"

namespace oriel {
namespace {

/// The transparent width on each side of a cliff that LayeredImage promises.
constexpr int moat_px = 2;

/// The moat leaves alone what is less than this share of the way down from the near surface to the far one.
constexpr float near_share = 0.3f;

/// A texel at the end of a near surface, or as far past it as the moat has been dug.
struct Brink {
  Point at;
  float near;
  float highest;  ///< Of what counts as the far side.
};

Brink brink_at(Point p, float near, float far) {
  return {.at = p, .near = near, .highest = near - std::max(least_cliff, near_share * (near - far))};
}

struct Moats {
  std::vector<Brink> skirt;
  Mask cleared;
  std::vector<Brink> banks;  ///< Held by both sheets, so that no crack opens between them.
};

/// Works outward from the outlines over the far surface: first the skirt, then as much again, and then the
/// bank.
Moats dig_moats(const Image<float>& disparity, const std::vector<Cliff>& cliffs,
                const std::vector<MatteTexel>& matte) {
  const Size size = disparity.size();
  Moats moats{.cleared = empty_mask(size)};
  // The nearest surface that has been carried over each texel, in steps that fit 16 bits.
  constexpr float steps = 128;
  Image<std::uint16_t> overhead = filled<std::uint16_t>(size, 0);
  const auto carry = [&](const Brink& brink) {
    std::uint16_t& level = at(overhead, brink.at);
    level = std::max(level, static_cast<std::uint16_t>(std::min(brink.near * steps, 65535.0f)));
  };
  const auto is_open = [&](const Brink& brink, Point q) {
    return static_cast<float>(at(overhead, q)) / steps < brink.highest && at(disparity, q) < brink.highest;
  };
  const auto brink_of = [](const MatteTexel& texel) { return brink_at(texel.at, texel.near, texel.far); };
  parallel_each(matte, [&](const MatteTexel& texel) { carry(brink_of(texel)); });
  // A matte can cover most of a photo, but only its edge has anywhere to go.
  const auto leads_out = [&](const MatteTexel& texel) {
    const Brink brink = brink_of(texel);
    return std::ranges::any_of(eight_ways,
                               [&](Point way) { return is_open(brink, clamped(size, brink.at + way)); });
  };
  std::vector<Brink> rim = parallel_map(parallel_select(matte, leads_out), brink_of);
  for (const Cliff& cliff : cliffs) {
    rim.push_back(brink_at(cliff.at, at(disparity, cliff.at), at(disparity, cliff.across)));
    carry(rim.back());
  }
  Front front(size, rim);
  for (int ring = 0; ring <= 2 * moat_px; ++ring) {
    front.advance([&](const Brink& brink, const auto& reach) {
      for (const Point way : eight_ways) {
        const Point q = clamped(size, brink.at + way);
        if (!is_open(brink, q)) continue;
        const Brink next{.at = q, .near = brink.near, .highest = brink.highest};
        carry(next);
        reach(next);
        if (ring < 2 * moat_px) at(moats.cleared, q) = 1;
      }
    });
    if (ring < moat_px) front.append_to(moats.skirt);
  }
  front.append_to(moats.banks);
  return moats;
}

/// The texels that a sheet holds beside a cliff that leads to one which it does not.
std::vector<Point> band_ends(const Sheet& sheet) {
  const Size size = sheet.size();
  return collect_rows<Point>(size.height, [&](int y, std::vector<Point>& found) {
    const auto consider = [&](int x) {
      const Point p(x, y);
      if (at(sheet.colour, p).a == 0) return;
      const bool is_end = std::ranges::any_of(four_ways, [&](Point way) {
        const Point q = clamped(size, p + way);
        return at(sheet.colour, q).a == 0 &&
               std::abs(at(sheet.disparity, q) - at(sheet.disparity, p)) > 2 * least_cliff;
      });
      if (is_end) found.push_back(p);
    };
    const float* const row = sheet.disparity.row(y);
    const float* const above = sheet.disparity.row(std::max(y - 1, 0));
    const float* const below = sheet.disparity.row(std::min(y + 1, size.height - 1));
    const auto is_steep = [&](int left) {
      const int x = left + 1;
      const auto step = [&](float other) { return std::abs(other - row[x]); };
      // No less than the greatest, and cheaper.
      return step(row[x - 1]) + step(row[x + 1]) + step(above[x]) + step(below[x]) > 2 * least_cliff;
    };
    consider(0);
    for_the_few(size.width - 2, is_steep, [&](int left) { consider(left + 1); });
    if (size.width > 1) consider(size.width - 1);
  });
}

void clear_round(Sheet& sheet, const std::vector<Point>& texels) {
  for (const Point p : texels) {
    at(sheet.colour, p).a = 0;
    for (const Point way : eight_ways) at(sheet.colour, clamped(sheet.size(), p + way)).a = 0;
  }
}

/// Starts the sheet behind, with the far surfaces carried on under the near ones.
void add_hidden_band(Peeled& peeled, const std::vector<Cliff>& cliffs, float px_per_disparity) {
  const Size size = peeled.front.size();
  peeled.behind.disparity = copied(peeled.front.disparity);
  const std::vector band = continue_far_surfaces(
      peeled.front.disparity, cliffs, {.px_per_disparity = px_per_disparity, .pad_px = 2 * moat_px + 2},
      peeled.behind.disparity);
  peeled.behind.colour = Image<Rgba8>(size);
  parallel_for(size.height, [&](int y) {
    std::transform(peeled.front.colour.row(y), peeled.front.colour.row(y) + size.width,
                   peeled.behind.colour.row(y),
                   [](Rgba8 texel) { return Rgba8{.r = texel.r, .g = texel.g, .b = texel.b, .a = 0}; });
  });
  peeled.holes = empty_mask(size);
  parallel_each(band, [&](Point p) {
    at(peeled.behind.colour, p).a = 255;
    at(peeled.holes, p) = 1;
  });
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

Peeled peel(Sheet sheet, const std::vector<Cliff>& cliffs, std::vector<MatteTexel> matte,
            float px_per_disparity) {
  Peeled peeled{.front = std::move(sheet)};
  Moats moats;
  parallel_both([&] { moats = dig_moats(peeled.front.disparity, cliffs, matte); },
                [&] { add_hidden_band(peeled, cliffs, px_per_disparity); });
  Sheet& front = peeled.front;
  Sheet& behind = peeled.behind;
  const std::vector<Point> cleared = points_of(moats.cleared);
  const auto hand_back = [&](Point p) {
    if (at(front.colour, p).a == 0) return;
    at(behind.colour, p) = at(front.colour, p);
    at(behind.disparity, p) = at(front.disparity, p);
    at(peeled.holes, p) = 0;
  };
  parallel_each(cleared, hand_back);
  for (const Brink& brink : moats.banks) hand_back(brink.at);
  // Wherever the front sheet fades out, at the ends of a moat too, the one behind must be whole.
  const std::vector<Point> fading = points_of(dilated(moats.cleared, 2));
  parallel_each(fading, [&](Point p) {
    if (at(front.colour, p).a != 0) at(behind.colour, p).a = 255;
  });

  parallel_each(matte, [&](const MatteTexel& texel) { at(front.disparity, texel.at) = texel.near; });
  // The moat of a nearer surface takes a texel whole.
  std::erase_if(matte, [&](const MatteTexel& texel) { return at(moats.cleared, texel.at) != 0; });
  for (const Brink& brink : moats.skirt)
    at(front.disparity, brink.at) = std::max(at(front.disparity, brink.at), brink.near);
  peeled.skirt = parallel_map(moats.skirt, [](const Brink& brink) { return brink.at; });
  clear_round(front, band_ends(front));
  parallel_each(cleared, [&](Point p) { at(front.colour, p).a = 0; });

  peeled.matte = std::move(matte);
  parallel_each(peeled.matte, [&](const MatteTexel& texel) {
    const std::optional<Rgba8> background = visible_background(texel);
    at(front.colour, texel.at) = texel.foreground;
    at(behind.colour, texel.at) = background.value_or(to_texel(rgb(texel.seen)));
    at(behind.disparity, texel.at) = texel.far;
    at(peeled.holes, texel.at) = background ? 0 : 1;
  });
  return peeled;
}

void soften_outlines(Sheet& front, const std::vector<Point>& outline) {
  const std::vector alphas = parallel_map(outline, [&](Point p) {
    const auto held = std::ranges::count_if(
        eight_ways, [&](Point way) { return at(front.colour, clamped(front.size(), p + way)).a != 0; });
    return std::min(at(front.colour, p).a, to_level(255 * static_cast<float>(held - 2) / 5));
  });
  for (std::size_t i = 0; i < outline.size(); ++i) at(front.colour, outline[i]).a = alphas[i];
}

void finish_front(Peeled& peeled) {
  parallel_each(peeled.matte, [&](const MatteTexel& texel) {
    unmix(texel, at(peeled.front.colour, texel.at), at(peeled.behind.colour, texel.at));
  });
  colour_skirt(peeled.front, peeled.skirt);
}

void clear_band_ends(Sheet& sheet) { clear_round(sheet, band_ends(sheet)); }

}  // namespace oriel
