#include "prepare/heal.hpp"

namespace oriel {
namespace {

/// The first pass reaches this share of the blur.
constexpr float blur_share = 0.3f;

/// The texels of the outlines, and those within `reach_px` of a step that is lower than `noise_step`.
std::vector<Point> texels_to_heal(const Surfaces& surfaces, float noise_step, int reach_px) {
  const Size size = surfaces.size();
  Mask chosen = empty_mask(size);
  if (noise_step > 0) {
    parallel_texels(size, [&](Point p) {
      const Sides& own = at(surfaces, p);
      const auto is_low = [&](float step) { return step > 0.75f * least_cliff && step < noise_step; };
      const auto steps_to = [&](Point way) {
        return is_low(
            std::abs(at(surfaces, clamped(size, p + way)).closest_to(own.settled()) - own.settled()));
      };
      at(chosen, p) = is_low(own.jump()) || steps_to({1, 0}) || steps_to({0, 1}) ? 1 : 0;
    });
    chosen = dilated(chosen, reach_px);
  }
  return collect_rows<Point>(size.height, [&](int y, std::vector<Point>& found) {
    for (int x = 0; x < size.width; ++x)
      if (chosen(x, y) != 0 || surfaces(x, y).jump() > 0) found.emplace_back(x, y);
  });
}

/// Each side as the mean of those `stride` texels away that are on the same surface.
Sides evened_sides(const Surfaces& surfaces, const Image<Rgba8>& colour, const DepthNoise& noise, Point p,
                   int stride) {
  const Sides& own = at(surfaces, p);
  const bool is_outline = own.jump() > 0;
  const vec2 both(own.near, own.far);
  const vec2 tolerance(is_outline ? std::min(own.jump() / 4, noise.bend_at_outline) : noise.step);
  vec2 sum(0);
  vec2 count(1);
  for (const Point way : eight_ways) {
    const Point q = clamped(surfaces.size(), p + way * stride);
    const Sides& other = at(surfaces, q);
    const vec2 change = vec2(other.closest_to(own.near), other.closest_to(own.far)) - both;
    // The colour of a texel on an outline belongs to neither side.
    const float like = is_outline ? 1 : likeness(rgb(at(colour, q)), rgb(at(colour, p)));
    const vec2 weight = like * glm::step(glm::abs(change), tolerance);
    sum += weight * change;
    count += weight;
  }
  const vec2 mean = both + sum / count;
  return {.near = mean.x, .far = mean.y, .share = own.share};
}

}  // namespace

void heal_steps(Surfaces& surfaces, const Image<Rgba8>& colour, const DepthNoise& noise, float blur_px) {
  const int widest = std::max(3, static_cast<int>(blur_share * blur_px));
  const std::vector texels = texels_to_heal(surfaces, noise.step, widest);
  parallel_each(texels, [&](Point p) {
    if (Sides& own = at(surfaces, p); own.jump() < noise.step) own = Sides::single(own.blended());
  });
  for (const int stride : {widest, 2, 1}) {
    const std::vector evened =
        parallel_map(texels, [&](Point p) { return evened_sides(surfaces, colour, noise, p, stride); });
    parallel_each(texels, [&](const Point& p) { at(surfaces, p) = evened[&p - texels.data()]; });
  }
}

}  // namespace oriel
