#include "prepare/snap.hpp"

#include <glm/common.hpp>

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
Palette palette_of(const Ramp& ramp, float sign, const Image<float>& disparity, ImageView<const Rgba8> colour) {
  const float reach_px = std::max(sign > 0 ? ramp.near.distance_px : ramp.far.distance_px, 2.0f);
  const vec2 across = sign * ramp.uphill * reach_px;
  const vec2 along = vec2(-ramp.uphill.y, ramp.uphill.x) * TUNE(ALONG, 0.25) * (ramp.width_px() + 2);
  Palette palette{};
  for (int i = 0; i < Palette::count; ++i) {
    const vec2 cell(i / 5, i % 5 - 2);
    const vec2 offset = across * (TUNE(PAL0, 0.4) + TUNE(PAL1, 0.3) * cell.x) + along * (cell.y + 0.25f * (cell.x - 1.5f));
    const Point p = texel_near(colour.size(), vec2(ramp.at) + offset);
    const float height = (at(disparity, p) - ramp.far.disparity) / ramp.jump();
    palette.r[i] = at(colour, p).r;
    palette.g[i] = at(colour, p).g;
    palette.b[i] = at(colour, p).b;
    // The farther down its own flank, the surer it is that a sample is on that side.
    palette.weight[i] = to_level(255 * glm::smoothstep(TUNE(PW0, 0.1), TUNE(PW1, 0.5), sign * (height - 0.5f)));
  }
  return palette;
}

/// Near 1 for like colours, with a heavy tail so that the closer of two unlike ones still wins.
float likeness(float distance_squared, float spread) {
  const float x = 1 / (1 + distance_squared / (spread * spread));
  return x * x;
}

float likelihood(const Palette& palette, vec3 colour) {
  const float spread = TUNE(KDE, 10);
  std::array<float, Palette::count> terms{};
  int total = 1;
  for (int i = 0; i < Palette::count; ++i) {
    const vec3 sample(palette.r[i], palette.g[i], palette.b[i]);
    terms[i] = static_cast<float>(palette.weight[i]) * likeness(length_squared(sample - colour), spread);
    total += palette.weight[i];
  }
  float sum = 0;
  for (const float term : terms) sum += term;
  return sum / static_cast<float>(total) + TUNE(KEPS, 0.002);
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
    const float sideways_px = std::abs(offset.x * ramp.uphill.y - offset.y * ramp.uphill.x);
    const float reach_px = (uphill_px > 0 ? ramp.near.distance_px : ramp.far.distance_px) + TUNE(ZPAD, 0.5);
    return glm::length(offset) <= reach_px && sideways_px <= 1.5f + std::abs(uphill_px);
  });
  lap("snap flood");

  std::vector<std::array<Palette, 2>> palettes(ramps.size());
  parallel_each(ramps, [&](const Ramp& ramp) {
    palettes[&ramp - ramps.data()] = {palette_of(ramp, 1, disparity, colour), palette_of(ramp, -1, disparity, colour)};
  });

  std::vector<Doubt> doubts(zone.reached.size());
  parallel_each(zone.reached, [&](const Point& p) {
    const Ramp& ramp = ramps[at(zone.seed, p)];
    const auto& [near_colours, far_colours] = palettes[at(zone.seed, p)];
    const float given = at(disparity, p);
    const float uphill_px = glm::dot(vec2(p - ramp.at), ramp.uphill);
    const float far = ramp.far.disparity_at(uphill_px);
    const float near = std::max(ramp.near.disparity_at(uphill_px), far + ramp.jump() / 2);
    const float height = std::clamp((given - far) / (near - far), TUNE(HCL, 0.01), 1 - TUNE(HCL, 0.01));
    const vec3 own = rgb(at(colour, p));
    const float evidence = TUNE(PRIOR, 1.25) * std::log(height / (1 - height)) + TUNE(BIAS, 0) +
                           TUNE(COLW, 1.0) * std::log(likelihood(near_colours, own) / likelihood(far_colours, own));
    doubts[&p - zone.reached.data()] = {.at = p,
                                        .near = ramp.thin ? near : std::max(near, given),
                                        .far = std::min(far, given),
                                        .evidence = evidence,
                                        .belief = 1 / (1 + std::exp(-evidence)),
                                        .strength = ramp.strength(),
                                        .stride_px = 1 + static_cast<int>((ramp.width_px()) / TUNE(STRD, 8))};
  });
  return doubts;
}

/// Mean-field rounds: each texel leans to the side that its like-coloured neighbours are on.
void agree_with_neighbours(std::vector<Doubt>& doubts, Image<float>& expected, ImageView<const Rgba8> colour) {
  for (int round = 0; round < static_cast<int>(TUNE(ROUNDS, 4)); ++round) {
    parallel_each(doubts, [&](const Doubt& doubt) { at(expected, doubt.at) = glm::mix(doubt.far, doubt.near, doubt.belief); });
    parallel_each(doubts, [&](Doubt& doubt) {
      const vec3 own = rgb(at(colour, doubt.at));
      const int stride_px = round % 2 == 0 ? doubt.stride_px + 1 : 1;
      const float per_px = 1 / (doubt.near - doubt.far);
      float votes = 0;
      for (const Point way : eight_ways) {
        const Point q = clamped(colour.size(), doubt.at + way * stride_px);
        const float side = std::clamp((at(expected, q) - doubt.far) * per_px, 0.0f, 1.0f) * 2 - 1;
        votes += side * (TUNE(POTTS, 0.15) + likeness(length_squared(rgb(at(colour, q)) - own), TUNE(PSP, 25)));
      }
      doubt.belief = 1 / (1 + std::exp(-doubt.evidence - TUNE(PAIR, 1.0) * votes));
    });
  }
}

/// Each ramp measured its plateaus alone. Averaging along the surface takes out their disagreement.
void even_out(const std::vector<Doubt>& doubts, Image<float>& disparity) {
  std::vector<float> evened(doubts.size());
  for (int round = 0; round < static_cast<int>(TUNE(EVEN, 3)); ++round) {
    parallel_each(doubts, [&](const Doubt& doubt) {
      const float own = at(disparity, doubt.at);
      const float tolerance = TUNE(EVT, 0.4) * (doubt.near - doubt.far);
      const int stride_px = round == 0 ? doubt.stride_px + 1 : round == 1 ? doubt.stride_px : 1;
      vec2 sum(own, 1);
      for (const Point way : eight_ways) {
        const float other = at(disparity, clamped(disparity.size(), doubt.at + way * stride_px));
        sum += std::abs(other - own) < tolerance ? vec2(other, 1) : vec2(0);
      }
      evened[&doubt - doubts.data()] = sum.x / sum.y;
    });
    parallel_each(doubts, [&](const Doubt& doubt) { at(disparity, doubt.at) = evened[&doubt - doubts.data()]; });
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
        if ((other != certain && seen[other]) || std::abs(at(disparity, q) - at(disparity, doubt.at)) > tolerance) continue;
        anchored |= other == certain;
        if (other == certain) continue;
        seen[other] = true;
        island.push_back(other);
      }
    }
    // A thin thing lies wholly on its two ramps, but it is long.
    const int stride_px = doubts[first].stride_px;
    if (anchored || std::ssize(island) > static_cast<int>(TUNE(SPECK, 12)) * stride_px * stride_px) continue;
    for (const std::int32_t i : island) {
      const Doubt& doubt = doubts[i];
      at(disparity, doubt.at) = doubt.belief > 0.5f ? doubt.far : doubt.near;
    }
  }
}

/// For a map with sharp edges: a lone texel halfway up a cliff, as anti-aliasing leaves, joins the side
/// that is closer in colour.
void settle_in_betweens(Image<float>& disparity, ImageView<const Rgba8> colour) {
  const Image<float> given = disparity.clone();
  const Size size = given.size();
  parallel_for(size.height, [&](int y) {
    for (int x = 0; x < size.width; ++x) {
      const Point p(x, y);
      float steepest = cliff_px;
      for (const Point way : {Point(1, 0), Point(0, 1)}) {
        const Point a = clamped(size, p - way);
        const Point b = clamped(size, p + way);
        const float first = at(given, p) - at(given, a);
        const float second = at(given, b) - at(given, p);
        const float lesser = std::min(std::abs(first), std::abs(second));
        if (lesser <= steepest || (first > 0) != (second > 0)) continue;
        const float beyond = at(given, clamped(size, b + way)) - at(given, clamped(size, a - way));
        if (std::abs(beyond) > 1.5f * std::abs(first + second)) continue;
        const auto difference = [&](Point q) { return length_squared(rgb(at(colour, q)) - rgb(at(colour, p))); };
        at(disparity, p) = at(given, difference(a) < difference(b) ? a : b);
        steepest = lesser;
      }
    }
  });
}

/// Takes out noise and terraces. Only opposite pairs count, so that no slope bends near an edge.
void smooth_within_surfaces(Image<float>& disparity) {
  const Size size = disparity.size();
  Image<float> other(size);
  for (const int stride_px : {(int)TUNE(SM0, 1), (int)TUNE(SM1, 2)}) {
    parallel_for(size.height, [&](int y) {
      for (int x = 0; x < size.width; ++x) {
        const float own = disparity(x, y);
        vec2 sum(own, 1);
        for (const Point way : {Point(1, 0), Point(0, 1), Point(1, 1), Point(1, -1)}) {
          const float a = at(disparity, clamped(size, Point(x, y) + way * stride_px));
          const float b = at(disparity, clamped(size, Point(x, y) - way * stride_px));
          sum += std::abs(a + b - 2 * own) < TUNE(SMT, 0.8) && std::abs(a - b) < 2 * cliff_px * (float)stride_px ? vec2(a + b, 2) : vec2(0);
        }
        other(x, y) = sum.x / sum.y;
      }
    });
    std::swap(disparity, other);
  }
}

}  // namespace

void snap_to_outlines(Image<float>& disparity, ImageView<const Rgba8> colour, float depth_texel_px) {
  const float usual_px = usual_ramp_px(disparity, depth_texel_px);
  if (TUNE(LAPS, 0) > 0) std::fprintf(stderr, "usual %.1f texel %.1f\n", usual_px, depth_texel_px);
  if (usual_px <= sharp_ramp_px) {
    settle_in_betweens(disparity, colour);
    smooth_within_surfaces(disparity);
    return;
  }
  // A ramp of many texels means that the map was enlarged or compressed, which leaves ripples on it.
  const float excess_px = usual_px - TUNE(NAT, 4.5) * depth_texel_px;
  if (excess_px > 0) blur(disparity, static_cast<int>(TUNE(BLUR, 0.15) * std::sqrt(excess_px * usual_px)));
  lap("usual");

  const std::vector<Ramp> ramps = find_ramps(disparity, usual_px);
  lap("ramps");
  std::vector<Doubt> doubts = doubts_of(ramps, disparity, colour);
  lap("doubts");
  Image<float> expected = disparity.clone();
  agree_with_neighbours(doubts, expected, colour);
  lap("agree");
  parallel_each(doubts, [&](const Doubt& doubt) {
    float& value = at(disparity, doubt.at);
    value = std::max(0.0f, glm::mix(value, doubt.belief > 0.5f ? doubt.near : doubt.far, doubt.strength));
  });
  remove_specks(doubts, disparity);
  lap("specks");
  even_out(doubts, disparity);
  lap("even");
  if (TUNE(SMS, 1) > 0) smooth_within_surfaces(disparity);
}

}  // namespace oriel
