#include "prepare/deblur.hpp"

#include <numbers>

#include "core/statistics.hpp"
#include "prepare/five_taps.hpp"

namespace oriel {
namespace {

/// The width of an edge that only the texels' own area has blurred.
constexpr float sampled_width = 1.3f;

/// A change of up to this many times the median is noise, and so is one of a level of an 8-bit map.
constexpr float noise_medians = 5;
constexpr float least_noise = 0.3f;
// A coarsely quantised slope has terraces, which must not be sharpened into edges.
constexpr float highest_terrace = 3;
constexpr float lowest_edge = 7;
// A hill rises as far as an edge does, but bends less. One that bends like a jump between these is sharpened
// in part, for sharpening would turn its ripples into stairs.
constexpr float hill_jump = 4;
constexpr float edge_jump = 10;
/// Blurring an edge again by its own variance moves its foot and its top together by this share of its jump.
constexpr float bend_per_jump = 0.18f;

/// The map with what `levelled` lacks of it, its ridges or its valleys, at twice the height.
Image<float> doubled(const Image<float>& map, Image<float> levelled) {
  for (std::ptrdiff_t i = 0; i < map.size().area(); ++i) levelled[i] = 2 * map[i] - levelled[i];
  return levelled;
}

/// The jump of the edge round each texel, judged by how the map bends one way and then the other. `again` is
/// the map blurred by `share` of its edges' own variance.
Image<float> jumps_by_bend(const Image<float>& map, Image<float> again, float share) {
  for (std::ptrdiff_t i = 0; i < map.size().area(); ++i)
    again[i] = (again[i] - map[i]) / (bend_per_jump * share);
  Image<float> jumps = dilated(again);
  const Image<float> least = eroded(again);
  for (std::ptrdiff_t i = 0; i < map.size().area(); ++i) jumps[i] -= least[i];
  return jumps;
}

/// Most of a map is no edge, so the usual change is its noise, made larger. Takes back changes of that size,
/// and any where the map has no edge.
void spare_noise(const Image<float>& map, const Image<float>& jumps, Image<float>& sharp) {
  const Image<float> most = dilated(map);
  const Image<float> least = eroded(map);
  std::vector<float> changes;
  constexpr int prime_stride = 61;
  for (std::ptrdiff_t i = 0; i < map.size().area(); i += prime_stride)
    changes.push_back(std::abs(sharp[i] - map[i]));
  const float noise = std::clamp(noise_medians * quantile(changes, 0.5f), least_noise, least_cliff);
  for (std::ptrdiff_t i = 0; i < map.size().area(); ++i) {
    const float change = (sharp[i] - map[i]) *
                         glm::smoothstep(highest_terrace, lowest_edge, most[i] - least[i]) *
                         glm::smoothstep(hill_jump, edge_jump, jumps[i]);
    sharp[i] = std::max(0.0f, map[i] + change * change * change / (change * change + noise * noise));
  }
}

}  // namespace

Image<float> deblurred(Image<float> map, float edge_width, int steps) {
  const float variance =
      (edge_width * edge_width - sampled_width * sampled_width) / (2 * std::numbers::pi_v<float>);
  if (variance < 0.05f) return map;
  const vec3 bell = glm::exp(vec3(0, -0.5f, -2) / variance);
  const vec3 weights = bell / (bell.x + 2 * (bell.y + bell.z));
  const auto gaussian = [weights](const FiveTaps& t) {
    return weights.x * t[2] + weights.y * (t[1] + t[3]) + weights.z * (t[0] + t[4]);
  };
  const Image<float> highest = dilated(doubled(map, dilated(eroded(map))));
  const Image<float> lowest = eroded(doubled(map, eroded(dilated(map))));

  Image<float> sharp = map.clone();
  Image<float> ahead = map.clone();
  for (int step = 0; step < steps; ++step) {
    const Image<float> blurred = filtered(ahead, gaussian);
    const float momentum = static_cast<float>(step) / static_cast<float>(step + 3);
    parallel_ranges(map.size().area(), 4096, [&](std::ptrdiff_t begin, std::ptrdiff_t end) {
      for (std::ptrdiff_t i = begin; i < end; ++i) {
        const float next = std::min(std::max(ahead[i] + map[i] - blurred[i], lowest[i]), highest[i]);
        ahead[i] = next + momentum * (next - sharp[i]);
        sharp[i] = next;
      }
    });
  }
  const float share = 1 - sampled_width * sampled_width / (edge_width * edge_width);
  // The bend is taken after a first blur, which noise does not get through.
  const Image<float> calm = filtered(map, gaussian);
  spare_noise(map, jumps_by_bend(calm, filtered(calm, gaussian), share / (1 + share)), sharp);
  return sharp;
}

}  // namespace oriel
