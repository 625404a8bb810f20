#include "prepare/smooth_fill.hpp"

#include <limits>

#include "prepare/front.hpp"

namespace oriel {
namespace {

constexpr Ring unreached = std::numeric_limits<Ring>::max();

struct Canvas {
  Image<Rgba8>* colour;
  const Image<float>* disparity;
  Image<Ring> ring;  ///< When each texel got its colour; 0 for known ones.
};

/// The mean of the texels round `p` that are coloured already and within `tolerance` of its depth.
void colour_texel(Canvas& canvas, Point p, float tolerance) {
  const Ring ring = at(canvas.ring, p);
  const float own = at(*canvas.disparity, p);
  glm::vec4 sum(0);
  float weight = 0;
  for (const int stride_px : {1, 2 + std::min(ring / 2, 16)}) {
    const float slack = tolerance + 2 * unit_slope(canvas.ring.size()) * static_cast<float>(stride_px - 1);
    for (const Point way : eight_ways) {
      const Point q = clamped(canvas.ring.size(), p + way * stride_px);
      if (at(canvas.ring, q) >= ring || std::abs(at(*canvas.disparity, q) - own) > slack) continue;
      sum += rgba(at(*canvas.colour, q));
      weight += 1;
    }
  }
  at(*canvas.colour, p) = to_texel(sum / weight);
}

/// Colours all the holes that can be reached by steps in depth of at most `tolerance`.
void spread(Canvas& canvas, const std::vector<Point>& holes, float tolerance, Ring& ring) {
  const Size size = canvas.ring.size();
  const auto joined = [&](Point p, Point q) {
    return std::abs(at(*canvas.disparity, p) - at(*canvas.disparity, q)) <= tolerance;
  };
  const std::vector rim = parallel_select(holes, [&](Point p) {
    return std::ranges::any_of(four_ways, [&](Point way) {
      const Point q = clamped(size, p + way);
      return at(canvas.ring, q) != unreached && joined(p, q);
    });
  });
  for (const Point p : rim) at(canvas.ring, p) = ring;

  for (Front front(size, rim); !front.empty() && ring + 1 < unreached;) {
    front.each([&](Point p) { colour_texel(canvas, p, tolerance); });
    ++ring;
    front.advance([&](Point p, const auto& reach) {
      for (const Point way : four_ways) {
        const Point q = clamped(size, p + way);
        if (at(canvas.ring, q) != unreached || !joined(p, q)) continue;
        at(canvas.ring, q) = ring;
        reach(q);
      }
    });
  }
}

}  // namespace

Image<Ring> fill_smoothly(Image<Rgba8>& colour, const Image<float>& disparity, const Mask& holes) {
  Canvas canvas{.colour = &colour, .disparity = &disparity, .ring = filled<Ring>(holes.size(), 0)};
  std::vector<Point> left = points_of(holes);
  parallel_each(left, [&](Point p) { at(canvas.ring, p) = unreached; });
  Ring ring = 1;
  // A hole with nothing known on its own surface takes the colour of the surface closest in depth.
  for (const float tolerance :
       {least_cliff, 3 * least_cliff, 10 * least_cliff, std::numeric_limits<float>::infinity()}) {
    spread(canvas, left, tolerance, ring);
    left = parallel_select(left, [&](Point p) { return at(canvas.ring, p) == unreached; });
  }
  return std::move(canvas.ring);
}

}  // namespace oriel
