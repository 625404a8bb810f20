#include "prepare/snap.hpp"

#include <glm/common.hpp>

#include "prepare/denoise.hpp"
#include "prepare/flood.hpp"
#include "prepare/ramps.hpp"

namespace oriel {
namespace {

/// A map whose edges are no wider has them where it means to, and they are left there.
constexpr float sharp_ramp_px = 3;

/// Colours from one side of a ramp, laid out so that comparing with all of them vectorises.
struct Palette {
  static constexpr int count = 20;
  std::array<std::uint8_t, count> r, g, b, weight;
};

/// `sign` is 1 for the near side and -1 for the far side.
Palette palette_of(const Ramp& ramp, float sign, const Image<float>& disparity,
                   ImageView<const Rgba8> colour) {
  const float reach_px = std::max(sign > 0 ? ramp.near.distance_px : ramp.far.distance_px, 2.0f);
  const vec2 across = sign * ramp.uphill * reach_px;
  const vec2 along = perpendicular(ramp.uphill) * 0.25f * (ramp.width_px() + 2);
  Palette palette{};
  for (int i = 0; i < Palette::count; ++i) {
    const vec2 cell(i / 5, i % 5 - 2);
    const vec2 offset = across * (0.4f + 0.3f * cell.x) + along * (cell.y + 0.25f * (cell.x - 1.5f));
    const Point p = texel_near(colour.size(), vec2(ramp.at) + offset);
    const float height = (at(disparity, p) - ramp.far.disparity) / std::max(ramp.jump(), cliff_px);
    palette.r[i] = at(colour, p).r;
    palette.g[i] = at(colour, p).g;
    palette.b[i] = at(colour, p).b;
    // The farther down its own flank, the surer it is that a sample is on that side.
    palette.weight[i] = to_level(255 * glm::smoothstep(0.1f, 0.5f, sign * (height - 0.5f)));
  }
  return palette;
}

/// Near 1 for like colours, with a heavy tail so that the closer of two unlike ones still wins.
float likeness(float distance_squared, float spread) {
  const float x = 1 / (1 + distance_squared / (spread * spread));
  return x * x;
}

float likelihood(const Palette& palette, vec3 colour) {
  constexpr float spread = 10;
  std::array<float, Palette::count> terms{};
  int total = 1;
  for (int i = 0; i < Palette::count; ++i) {
    const vec3 sample(palette.r[i], palette.g[i], palette.b[i]);
    terms[i] = static_cast<float>(palette.weight[i]) * likeness(length_squared(sample - colour), spread);
    total += palette.weight[i];
  }
  float sum = 0;
  for (const float term : terms) sum += term;
  return sum / static_cast<float>(total) + 0.002f;
}

/// A texel on a ramp, and the two surfaces that it may belong to.
struct Doubt {
  Point at;
  float near;
  float far;
  float evidence;  ///< The log odds for near, from the texel alone.
  float belief;    ///< The chance of near, once its neighbours have had their say.
  float strength;
  int stride_px;  ///< How far off those neighbours are.
};

std::vector<Doubt> doubts_of(const std::vector<Ramp>& ramps, const Image<float>& disparity,
                             ImageView<const Rgba8> colour) {
  const Flood zone = flood(disparity.size(), ramps, [&](const Ramp& ramp, Point p) {
    const vec2 offset(p - ramp.at);
    const float uphill_px = glm::dot(offset, ramp.uphill);
    const float sideways_px = std::abs(glm::dot(offset, perpendicular(ramp.uphill)));
    const float reach_px = (uphill_px > 0 ? ramp.near.distance_px : ramp.far.distance_px) + 0.5f;
    return glm::length(offset) <= reach_px && sideways_px <= 1.5f + std::abs(uphill_px);
  });

  const std::vector palettes = parallel_map(ramps, [&](const Ramp& ramp) {
    return std::pair(palette_of(ramp, 1, disparity, colour), palette_of(ramp, -1, disparity, colour));
  });

  return parallel_map(zone.reached, [&](Point p) {
    const Ramp& ramp = ramps[at(zone.seed, p)];
    const auto& [near_colours, far_colours] = palettes[at(zone.seed, p)];
    const float given = at(disparity, p);
    const float uphill_px = glm::dot(vec2(p - ramp.at), ramp.uphill);
    const float far = std::max(0.0f, ramp.far.disparity_at(uphill_px));
    const float near = std::max(ramp.near.disparity_at(uphill_px), far + std::max(ramp.jump(), cliff_px) / 2);
    const float height = std::clamp((given - far) / (near - far), 0.01f, 0.99f);
    const vec3 own = rgb(at(colour, p));
    // The map says how high up the ramp the texel is, and the photo which side it looks like.
    const float evidence = 1.25f * std::log(height / (1 - height)) +
                           std::log(likelihood(near_colours, own) / likelihood(far_colours, own));
    return Doubt{.at = p,
                 .near = ramp.thin ? near : std::max(near, given),
                 .far = std::min(far, given),
                 .evidence = evidence,
                 .belief = 1 / (1 + std::exp(-evidence)),
                 .strength = ramp.strength(),
                 .stride_px = 1 + static_cast<int>((ramp.width_px()) / 8)};
  });
}

/// Mean-field rounds: each texel leans to the side that its like-coloured neighbours are on.
void agree_with_neighbours(std::vector<Doubt>& doubts, Image<float> expected, ImageView<const Rgba8> colour) {
  for (int round = 0; round < 4; ++round) {
    parallel_each(doubts, [&](const Doubt& doubt) {
      at(expected, doubt.at) = glm::mix(doubt.far, doubt.near, doubt.belief);
    });
    parallel_each(doubts, [&](Doubt& doubt) {
      const vec3 own = rgb(at(colour, doubt.at));
      const int stride_px = round % 2 == 0 ? doubt.stride_px + 1 : 1;
      const float per_px = 1 / (doubt.near - doubt.far);
      float votes = 0;
      for (const Point way : eight_ways) {
        const Point q = clamped(colour.size(), doubt.at + way * stride_px);
        const float side = std::clamp((at(expected, q) - doubt.far) * per_px, 0.0f, 1.0f) * 2 - 1;
        votes += side * (0.15f + likeness(length_squared(rgb(at(colour, q)) - own), 25));
      }
      doubt.belief = 1 / (1 + std::exp(-doubt.evidence - votes));
    });
  }
}

/// Each ramp measured its plateaus alone. Averaging along the surface takes out their disagreement.
void even_out(const std::vector<Doubt>& doubts, Image<float>& disparity) {
  for (int round = 0; round < 3; ++round) {
    const std::vector evened = parallel_map(doubts, [&](const Doubt& doubt) {
      const float own = at(disparity, doubt.at);
      const float tolerance = 0.4f * (doubt.near - doubt.far);
      const int stride_px = round < 2 ? doubt.stride_px + 1 - round : 1;
      vec2 sum(own, 1);
      for (const Point way : eight_ways) {
        const float other = at(disparity, clamped(disparity.size(), doubt.at + way * stride_px));
        sum += std::abs(other - own) < tolerance ? vec2(other, 1) : vec2(0);
      }
      return sum.x / sum.y;
    });
    parallel_each(doubts,
                  [&](const Doubt& doubt) { at(disparity, doubt.at) = evened[&doubt - doubts.data()]; });
  }
}

/// Sends to the other side each island of doubtful texels that touches nothing certain at its own depth.
void remove_specks(const std::vector<Doubt>& doubts, Image<float>& disparity) {
  constexpr std::int32_t certain = -1;
  Image<std::int32_t> index(disparity.size(), certain);
  for (const Doubt& doubt : doubts) at(index, doubt.at) = static_cast<std::int32_t>(&doubt - doubts.data());

  std::vector<bool> seen(doubts.size());
  std::vector<std::int32_t> island;
  for (std::int32_t first = 0; first < std::ssize(doubts); ++first) {
    if (seen[first]) continue;
    seen[first] = true;
    island = {first};
    bool anchored = false;
    for (std::size_t next = 0; next < island.size(); ++next) {
      const Doubt& doubt = doubts[island[next]];
      const float tolerance = 0.4f * (doubt.near - doubt.far);
      for (const Point way : eight_ways) {
        const Point q = clamped(disparity.size(), doubt.at + way);
        const std::int32_t other = at(index, q);
        if ((other != certain && seen[other]) ||
            std::abs(at(disparity, q) - at(disparity, doubt.at)) > tolerance)
          continue;
        anchored |= other == certain;
        if (other == certain) continue;
        seen[other] = true;
        island.push_back(other);
      }
    }
    // A thin thing lies wholly on its two ramps, but it is long.
    const int stride_px = doubts[first].stride_px;
    if (anchored || std::ssize(island) > 12 * stride_px * stride_px) continue;
    for (const std::int32_t i : island) {
      const Doubt& doubt = doubts[i];
      at(disparity, doubt.at) = doubt.belief > 0.5f ? doubt.far : doubt.near;
    }
  }
}

void sharpen_ramps(Image<float>& disparity, ImageView<const Rgba8> colour, float usual_px) {
  std::vector<Doubt> doubts = doubts_of(find_ramps(disparity, usual_px), disparity, colour);
  agree_with_neighbours(doubts, disparity.clone(), colour);
  parallel_each(doubts, [&](const Doubt& doubt) {
    float& value = at(disparity, doubt.at);
    value = glm::mix(value, doubt.belief > 0.5f ? doubt.near : doubt.far, doubt.strength);
  });
  remove_specks(doubts, disparity);
  even_out(doubts, disparity);
}

}  // namespace

void snap_to_outlines(Image<float>& disparity, ImageView<const Rgba8> colour, float depth_texel_px) {
  const float usual_px = usual_ramp_px(disparity, depth_texel_px);
  if (usual_px <= sharp_ramp_px) {
    settle_in_betweens(disparity, colour);
  } else {
    // A ramp of many texels means that the map was enlarged or compressed, which leaves ripples on it.
    const float excess_px = std::max(0.0f, usual_px - 4.5f * depth_texel_px);
    blur(disparity, static_cast<int>(0.15f * std::sqrt(excess_px * usual_px)));
    sharpen_ramps(disparity, colour, usual_px);
  }
  smooth_within_surfaces(disparity);
}

}  // namespace oriel
