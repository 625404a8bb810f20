#include "prepare/learned_fill.hpp"

#include "prepare/flood.hpp"

namespace oriel {
namespace {

/// In the model's pixels: how much two windows share, and how far from a hole the near side is hidden.
constexpr int context_px = 48;

/// The holes, and what lies beside them on a nearer surface.
Mask hidden_from_model(const Sheet& sheet, const Mask& holes, int reach_px) {
  struct Seed {
    Point at;
    float disparity;
  };
  std::vector<Seed> seeds;
  for (const Point p : points_of(holes)) seeds.push_back({.at = p, .disparity = at(sheet.disparity, p)});
  const Flood nearer = flood(sheet.size(), seeds, [&](const Seed& seed, Point p) {
    return at(sheet.disparity, p) > seed.disparity + 2 * least_cliff &&
           length_squared(p - seed.at) <= reach_px * reach_px;
  });
  Mask hidden(sheet.size(), 0);
  for (const Point p : nearer.reached) at(hidden, p) = 1;
  return hidden;
}

/// One square for the model: `reduction` texels of the sheet from `corner` on make each of its pixels.
struct Window {
  Image<Rgba8> picture{Size{inpaint_px, inpaint_px}};
  Mask hole{Size{inpaint_px, inpaint_px}, 0};
};

Window window_at(const Sheet& sheet, const Mask& hidden, Point corner, int reduction) {
  Window window;
  parallel_for(inpaint_px, [&](int y) {
    for (int x = 0; x < inpaint_px; ++x) {
      vec3 sum(0);
      for (int i = 0; i < reduction * reduction; ++i) {
        const Point p =
            clamped(sheet.size(), corner + Point(x, y) * reduction + Point(i % reduction, i / reduction));
        sum += rgb(at(sheet.colour, p));
        window.hole(x, y) |= at(hidden, p);
      }
      window.picture(x, y) = to_texel(sum / static_cast<float>(reduction * reduction));
    }
  });
  return window;
}

vec3 interpolated_colour(const Image<Rgba8>& picture, vec2 position) {
  return bilinear(picture.size(), position, [&](int x, int y) { return rgb(picture(x, y)); });
}

}  // namespace

int learned_reduction(Size sheet) { return 1 + std::max(sheet.width, sheet.height) / (2 * inpaint_px); }

Result<> fill_with_model(Sheet& sheet, const Mask& holes, const Inpaint& inpaint) {
  const Size size = sheet.size();
  const int reduction = learned_reduction(size);
  const int span_px = inpaint_px * reduction;
  const int overlap_px = context_px * reduction;
  Mask hidden = hidden_from_model(sheet, holes, overlap_px);
  std::vector<Point> left = points_of(holes);

  // Each window sees what the earlier ones painted, so they join without a seam.
  for (int top = 0; top == 0 || top + overlap_px < size.height; top += span_px - 2 * overlap_px) {
    for (int x = 0; x == 0 || x + overlap_px < size.width; x += span_px - 2 * overlap_px) {
      const Point corner(x, top);
      const auto covered = std::ranges::partition(left, [&](Point p) {
        return p.x >= x + span_px - overlap_px || p.y >= top + span_px - overlap_px;
      });
      if (covered.empty()) continue;
      const Window window = window_at(sheet, hidden, corner, reduction);
      ORIEL_TRY(const Image<Rgba8> painted, inpaint(window.picture, window.hole));
      for (const Point p : covered) {
        const vec2 position = (vec2(p - corner) + 0.5f) / static_cast<float>(reduction) - 0.5f;
        at(sheet.colour, p) = to_texel(interpolated_colour(painted, position));
        at(hidden, p) = 0;
      }
      left.erase(covered.begin(), covered.end());
    }
  }
  return {};
}

}  // namespace oriel
