#include "prepare/samples.hpp"

#include <glm/exponential.hpp>
#include <limits>
#include <optional>

#include "prepare/mixture.hpp"

namespace oriel {
namespace {

/// The least spread of a palette, for the noise of the sensor and of compression.
constexpr float noise_levels = 3;

constexpr float spread_per_grain = 0.6f;
/// Likelihoods are raised to this power: so few samples make them surer than they should be.
constexpr float colour_weight = 0.7f;

/// A texel with no alpha that is stranger than this is strange ground, and holds nothing of the near surface.
constexpr float most_stray_levels = 8;

/// Where to look for samples, the closest first. They thin out with distance.
std::vector<Point> spiral(float reach_px) {
  constexpr int count = 256;
  constexpr float golden_angle = 2.39996f;
  std::vector<Point> offsets;
  for (int i = 0; i < count; ++i) {
    const auto turn = static_cast<float>(i);
    const float radius_px = reach_px * std::pow(turn / count, 0.7f);
    const Point offset(
        glm::round(radius_px * vec2(std::cos(golden_angle * turn), std::sin(golden_angle * turn))));
    if (!std::ranges::contains(offsets, offset)) offsets.push_back(offset);
  }
  return offsets;
}

/// The mean distance from each of the first `count` colours to the most like of the others.
float grain_of(const Palette& palette, int count) {
  std::array<float, Palette::count> closest{};
  closest.fill(count > 1 ? std::numeric_limits<float>::max() : 0);
  for (int j = 0; j < count; ++j) {
    const float before = closest[j];
    for (int i = 0; i < Palette::count; ++i) {
      const vec3 change(palette.r[i] - palette.r[j], palette.g[i] - palette.g[j],
                        palette.b[i] - palette.b[j]);
      closest[i] = std::min(closest[i], length_squared(change));
    }
    closest[j] = before;
  }
  float sum = 0;
  for (int i = 0; i < count; ++i) sum += std::sqrt(closest[i]);
  return sum / static_cast<float>(count);
}

struct Sampler {
  const Image<Rgba8>* colour;
  const Image<float>* pure;
  std::vector<Point> offsets;

  /// The closest pure colours to `centre` that are nearer than `middle` if `sign` is 1, or farther if it is
  /// -1.
  [[nodiscard]] std::optional<Palette> palette(Point centre, float middle, float sign) const {
    Palette found;
    int count = 0;
    for (const Point offset : offsets) {
      const Point p = centre + offset;
      if (!inside(pure->size(), p) || !(sign * (at(*pure, p) - middle) > 0)) continue;
      const Rgba8 texel = at(*colour, p);
      found.r[count] = texel.r;
      found.g[count] = texel.g;
      found.b[count] = texel.b;
      if (++count == Palette::count) break;
    }
    if (count == 0) return std::nullopt;
    for (auto* const channel : {&found.r, &found.g, &found.b})
      for (int i = count; i < Palette::count; ++i) (*channel)[i] = (*channel)[i - count];
    found.spread = noise_levels + spread_per_grain * grain_of(found, count);
    return found;
  }
};

struct Palettes {
  Sides sides;
  std::optional<Palette> near;
  std::optional<Palette> far;
};

Palettes palettes_at(const Sampler& sampler, const Band& band, Point p) {
  const Sides& sides = at(band.sides, p);
  const Point across = band.shore_of(p).across;
  return {.sides = sides,
          .near = sampler.palette(sides.share == 1 ? p : across, sides.middle(), 1),
          .far = sampler.palette(sides.share == 1 ? across : p, sides.middle(), -1)};
}

Ground ground_of(const Palette& far, vec3 colour) {
  const auto sample = [&](int i) { return vec3(far.r[i], far.g[i], far.b[i]); };
  vec3 mean(0);
  float closest = most_stray_levels * most_stray_levels;
  for (int i = 0; i < Palette::count; ++i) {
    mean += sample(i) / float{Palette::count};
    closest = std::min(closest, length_squared(sample(i) - colour));
  }
  // Grey noise and patterns of few colours always have a like sample, yet no fill can foresee them.
  float deviation = 0;
  for (int i = 0; i < Palette::count; ++i) deviation += glm::length(sample(i) - mean) / Palette::count;
  return {.grain = to_level(std::max((far.spread - noise_levels) / spread_per_grain, deviation / 2)),
          .stray = to_level(std::sqrt(closest))};
}

/// The mean and variance of alpha by Bayes' rule.
AlphaEstimate posterior(const Palettes& palettes, Rgba8 seen, Prior prior) {
  Explanation says{
      .near = 1, .far = 1, .mixed = 1, .alpha = 0.5f, .variance = 1.0f / 12, .foreground = rgb(seen)};
  if (palettes.near && palettes.far) says = explain(*palettes.near, *palettes.far, rgb(seen));
  const vec3 odds = vec3(prior.near, prior.mixed, prior.far()) *
                    glm::pow(vec3(says.near, says.mixed, says.far), vec3(colour_weight));
  const vec3 chance = odds / (odds.x + odds.y + odds.z);
  const float alpha = chance.x + chance.y * says.alpha;
  const float square = chance.x + chance.y * (says.variance + says.alpha * says.alpha);
  return {.alpha = alpha,
          .variance = std::max(square - alpha * alpha, 1e-9f),
          .foreground = to_texel(says.foreground),
          .ground = palettes.far ? ground_of(*palettes.far, rgb(seen))
                                 : Ground{.grain = 0, .stray = to_level(most_stray_levels)}};
}

}  // namespace

Image<AlphaEstimate> estimate_alphas(const Image<Rgba8>& colour, const Band& band, const Image<float>& pure,
                                     const Image<Prior>& priors, float reach_px) {
  const Sampler sampler{.colour = &colour, .pure = &pure, .offsets = spiral(reach_px)};
  const Size size = colour.size();
  Image<AlphaEstimate> estimates(size);
  const Size squares{.width = (size.width + shared_px - 1) / shared_px,
                     .height = (size.height + shared_px - 1) / shared_px};
  parallel_texels(squares, [&](Point square) {
    std::optional<Palettes> palettes;
    for (int i = 0; i < shared_px * shared_px; ++i) {
      // Starts in the middle of the square, which is where the samples are then taken.
      const Point p = square * shared_px + (Point(i % shared_px, i / shared_px) + shared_px / 2) % shared_px;
      if (!inside(size, p) || !band.holds(p)) continue;
      if (const Prior prior = at(priors, p); prior.is_certain()) {
        at(estimates, p) = {.alpha = prior.near,
                            .variance = 0,
                            .foreground = at(colour, p),
                            .ground = {.grain = 255, .stray = 0}};
        continue;
      }
      const Sides& sides = at(band.sides, p);
      if (!palettes || std::abs(sides.middle() - palettes->sides.middle()) > sides.jump() / 4)
        palettes = palettes_at(sampler, band, p);
      at(estimates, p) = posterior(*palettes, at(colour, p), at(priors, p));
    }
  });
  return estimates;
}

}  // namespace oriel
