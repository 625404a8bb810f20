#include "prepare/surfaces.hpp"

#include <limits>
#include <utility>

#include "prepare/five_taps.hpp"

namespace oriel {
namespace {

// Each texel of an outline measured its surfaces alone. So a bend of this share of the jump is noise too, on
// the outline and beside it.
constexpr float outline_bend = 0.4f;
constexpr float zone_bend = 0.15f;
/// "Beside" is this share of the picture's side, rounded to the two texels that one dilation reaches.
constexpr float zone_share = 0.006f;
/// Beside a jump this high the surfaces are smoothed twice over, since a bold move would show their ripples.
constexpr float high_jump = 25;
/// A ramp beside one that is this many times as high is only its tail, or a lip.
constexpr float tail_ratio = 5;

/// Neighbours count in opposite pairs, so that no slope bends near an outline or the border.
float evened(const Sides* texel, float own, const std::array<std::ptrdiff_t, 4>& steps, float steepest,
             float noise_bend, float tolerance) {
  float sum = 0;
  for (const std::ptrdiff_t step : steps) {
    const float a = texel[step].closest_to(own);
    const float b = texel[-step].closest_to(own);
    const float bend = a + b - 2 * own;
    const float excess = std::max(std::abs(bend) - noise_bend, std::abs(a - b) - steepest);
    sum += excess < tolerance ? bend : 0;
  }
  return own + sum / 9;
}

}  // namespace

Sides sides_at(const Surfaces& surfaces, const Quad& quad) {
  const Sides& own = at(surfaces, quad.closest);
  const auto along = [&](float disparity) {
    float sum = 0;
    for (int i = 0; i < 4; ++i) {
      const Sides& other = at(surfaces, quad.texels[i]);
      const float value = other.closest_to(disparity);
      const float jump = std::max(own.jump(), other.jump());
      sum += quad.weights[i] * (jump == 0 || std::abs(value - disparity) < jump / 2 ? value : disparity);
    }
    return sum;
  };
  Sides sides = Sides::single(along(own.far));
  if (own.jump() == 0) return sides;
  sides.near = std::max(along(own.near), sides.far + own.jump() / 2);
  for (int i = 0; i < 4; ++i)
    sides.share += quad.weights[i] * own.share_of(at(surfaces, quad.texels[i]).blended());
  return sides;
}

PlacedSurfaces::PlacedSurfaces(const Surfaces& surfaces, const GridMapping& placement, int width)
    : surfaces_(&surfaces), placement_(placement), lefts_(width), fractions_(width) {
  for (int x = 0; x < width; ++x) {
    const float place = std::clamp(placement.of({x, 0}).x, 0.0f, static_cast<float>(surfaces.width() - 1));
    lefts_[x] = static_cast<int>(place);
    fractions_[x] = place - static_cast<float>(lefts_[x]);
  }
}

void PlacedSurfaces::interpolate(int y, float* plain) const {
  const int texels = surfaces_->width();
  const Quad rows = quad_at(surfaces_->size(), placement_.of({0, y}));
  const Sides* const above = surfaces_->row(rows.texels[0].y);
  const Sides* const below = surfaces_->row(rows.texels[2].y);
  const float down = rows.weights[2] + rows.weights[3];
  std::vector<float> line(texels + 1);
  for (int x = 0; x < texels; ++x)
    line[x] = above[x].jump() + below[x].jump() == 0 ? glm::mix(above[x].far, below[x].far, down)
                                                     : std::numeric_limits<float>::quiet_NaN();
  line.back() = line[texels - 1];
  for (std::size_t x = 0; x < lefts_.size(); ++x)
    plain[x] = glm::mix(line[lefts_[x]], line[lefts_[x] + 1], fractions_[x]);
}

void smooth_surfaces(Surfaces& surfaces, const DepthNoise& noise) {
  const Size size = surfaces.size();
  Image<float> highest(size);
  std::ranges::transform(surfaces.pixels(), highest.pixels().begin(), &Sides::jump);
  const auto rounds = static_cast<int>(std::lround(zone_share * side_of(size) / 2));
  for (int i = 0; i < rounds; ++i) highest = dilated(highest);
  parallel_texels(size, [&](Point p) {
    if (Sides& own = at(surfaces, p); tail_ratio * own.jump() < at(highest, p))
      own = Sides::single(own.blended());
  });

  Surfaces smoothed(size);
  for (int pass = 0; pass < (rounds > 0 ? 4 : 2); ++pass) {
    const int stride = 1 + pass % 2;
    const float steepest = 2 * least_cliff * static_cast<float>(stride);
    parallel_for(size.height, [&](int y) {
      const bool has_rows = y >= stride && y < size.height - stride;
      for (int x = 0; x < size.width; ++x) {
        const Sides* const texel = &surfaces(x, y);
        if (pass >= 2 && highest(x, y) < high_jump) {
          smoothed(x, y) = *texel;
          continue;
        }
        const std::ptrdiff_t across = x >= stride && x < size.width - stride ? stride : 0;
        const std::ptrdiff_t down = has_rows ? std::ptrdiff_t{stride} * size.width : 0;
        const std::array steps{across, down, down + across, down - across};
        const float tolerance = std::min(std::max(outline_bend * texel->jump(), zone_bend * highest(x, y)),
                                         noise.bend_at_outline);
        const float far = evened(texel, texel->far, steps, steepest, noise.bend, tolerance);
        const float near =
            texel->jump() == 0 ? far : evened(texel, texel->near, steps, steepest, noise.bend, tolerance);
        smoothed(x, y) = {.near = std::max(near, far), .far = far, .share = texel->share};
      }
    });
    std::swap(surfaces, smoothed);
  }
}

}  // namespace oriel
