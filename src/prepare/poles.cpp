#include "prepare/poles.hpp"

#include <numbers>
#include <optional>

namespace oriel {
namespace {

// Shares of the picture's side.
constexpr float widest_pole = 0.025f;
constexpr float longest_fade =
    0.05f;  ///< A thing that sinks more slowly than this really runs into the distance.

/// A pole differs from the ground on both sides by at least this many levels.
constexpr float least_contrast = 16;
/// It may be lost for this many texels, where the ground has its colour or something crosses it.
constexpr int longest_gap_px = 6;

struct Pole {
  vec2 centre;
  vec2 along;
  float half_px;  ///< Half its width.
  float near;
  float far;
};

/// How many steps of `way` from `start` stay nearer than `level`.
int run_above(const Image<float>& disparity, vec2 start, vec2 way, float level, int most) {
  int steps = 0;
  while (steps < most &&
         at(disparity, texel_near(disparity.size(), start + static_cast<float>(steps + 1) * way)) > level)
    ++steps;
  return steps;
}

/// The thing that the depth shows round `p`, if it is much longer than it is wide.
std::optional<Pole> ridge_at(const Image<float>& disparity, Point p, int widest_px) {
  const float near = at(disparity, p);
  const auto beside = [&](Point way) {
    return at(disparity, clamped(disparity.size(), p + widest_px * way));
  };
  float far = near;
  for (const Point way : std::span(axes).first<2>()) far = std::min(far, std::max(beside(way), beside(-way)));
  if (near - far < 3 * least_cliff) return std::nullopt;

  const float level = (near + far) / 2;
  const auto runs = [&](vec2 from, vec2 way) {
    return vec2(run_above(disparity, from, way, level, 3 * widest_px),
                run_above(disparity, from, -way, level, 3 * widest_px));
  };
  // Each direction counts by how long the thing is that way. Doubled angles make opposite ones agree.
  constexpr int directions = 32;
  vec2 doubled(0);
  for (int i = 0; i < directions; ++i) {
    const float angle = std::numbers::pi_v<float> * static_cast<float>(i) / directions;
    const vec2 steps = runs(p, {std::cos(angle), std::sin(angle)});
    doubled += std::pow(steps.x + steps.y, 3.0f) * vec2(std::cos(2 * angle), std::sin(2 * angle));
  }
  const float angle = std::atan2(doubled.y, doubled.x) / 2;
  const vec2 along(std::cos(angle), std::sin(angle));
  const vec2 across = runs(p, perpendicular(along));
  const vec2 centre = vec2(p) + (across.x - across.y) / 2 * perpendicular(along);
  const vec2 length = runs(centre, along);
  const float width_px = across.x + across.y + 1;
  if (width_px > static_cast<float>(widest_px) || length.x + length.y < 2.5f * width_px) return std::nullopt;
  return Pole{.centre = centre, .along = along, .half_px = width_px / 2, .near = near, .far = far};
}

/// A short stretch of a pole, as the photo shows it.
struct Section {
  vec3 colour;
  float contrast;  ///< With the more like of its two sides.
};

Section section_at(const Image<Rgba8>& colour, const Pole& pole) {
  const auto mean = [&](float aside_px) {
    vec3 sum(0);
    for (const float ahead_px : {-2.0f, 0.0f, 2.0f})
      sum +=
          bilinear(colour.size(), pole.centre + ahead_px * pole.along + aside_px * perpendicular(pole.along),
                   [&](int x, int y) { return rgb(colour(x, y)); });
    return sum / 3.0f;
  };
  const vec3 own = (mean(-pole.half_px / 2) + mean(pole.half_px / 2)) / 2.0f;
  const vec3 left = mean(-pole.half_px - 1.5f) - own;
  const vec3 right = mean(pole.half_px + 1.5f) - own;
  // The edge of something wide is lighter on one side and darker on the other.
  return {.colour = own,
          .contrast = glm::dot(left, right) > 0 ? std::min(glm::length(left), glm::length(right)) : 0};
}

/// The pole moved aside, by up to `reach_px`, to where it stands out most.
Pole centred(const Image<Rgba8>& colour, const Pole& pole, float reach_px, float& most) {
  Pole best = pole;
  for (const float share : {0.0f, -0.5f, 0.5f, -1.0f, 1.0f}) {
    Pole other = pole;
    other.centre += share * reach_px * perpendicular(pole.along);
    if (const float contrast = section_at(colour, other).contrast; contrast > most) {
      most = contrast;
      best = other;
    }
  }
  return best;
}

/// Whether things of its own colour keep leaving a track. It is then one leg of a lattice, which is better
/// left whole on the ground than pulled apart.
bool has_struts(const Image<Rgba8>& colour, std::span<const Pole> track) {
  constexpr float strut_share = 0.04f;
  constexpr std::array gaps_px{3.0f, 5.0f, -3.0f, -5.0f};
  constexpr float like_share = 0.7f;  // Of the pole's contrast with the ground.
  float struts = 0;
  for (const Pole& pole : track) {
    const Section own = section_at(colour, pole);
    for (const float gap_px : gaps_px) {
      const vec2 beside =
          pole.centre + (std::copysign(pole.half_px, gap_px) + gap_px) * perpendicular(pole.along);
      const vec3 seen = rgb(at(colour, texel_near(colour.size(), beside)));
      struts += glm::length(seen - own.colour) < like_share * own.contrast ? 1.0f : 0.0f;
    }
  }
  return struts > strut_share * static_cast<float>(gaps_px.size() * track.size());
}

/// Follows a pole through the photo, and adds its track if that goes on well past where the depth ends.
void follow(const Sheet& sheet, const Pole& start, float blur_px, std::vector<Pole>& found) {
  const Size size = sheet.size();
  const float lost_level = start.far + (start.near - start.far) / 4;
  const auto fade_px = static_cast<int>(longest_fade * side_of(size));
  const int lost_px = run_above(sheet.disparity, start.centre, start.along, lost_level, fade_px);
  if (lost_px == fade_px) return;

  Section usual = section_at(sheet.colour, start);
  std::vector track{start};
  std::size_t sure = 0;
  float unseen_px = 0;
  for (Pole pole = start; track.size() - sure <= longest_gap_px; track.push_back(pole)) {
    const auto steps = static_cast<float>(track.size());
    pole.centre += pole.along;
    if (!inside(size, Point(glm::round(pole.centre))) ||
        (steps > static_cast<float>(lost_px + 2) && interpolated(sheet.disparity, pole.centre) > start.near))
      break;
    float contrast = 0;
    const Pole seen = centred(sheet.colour, pole, 0.5f, contrast);
    const vec3 colour = section_at(sheet.colour, seen).colour;
    if (contrast < std::max(least_contrast, usual.contrast / 3) ||
        glm::length(colour - usual.colour) > usual.contrast / 2)
      continue;
    sure = track.size();
    pole = seen;
    const auto depth_at = [&](float aside_px) {
      return interpolated(sheet.disparity, pole.centre + aside_px * perpendicular(pole.along));
    };
    const float aside_px = pole.half_px + 2 * blur_px;
    const bool is_seen = depth_at(0) - std::min(depth_at(aside_px), depth_at(-aside_px)) > least_cliff;
    unseen_px += is_seen ? 0 : 1;
    // The first direction counts as a stretch of its own, so that the track cannot curl away.
    pole.along = glm::normalize(pole.centre - start.centre + 8 * start.half_px * start.along);
    usual = {.colour = glm::mix(usual.colour, colour, 0.1f),
             .contrast = glm::mix(usual.contrast, contrast, 0.05f)};
  }
  if (unseen_px > std::max(2 * blur_px + 2 * longest_gap_px,
                           (static_cast<float>(sure) - static_cast<float>(lost_px)) / 2) &&
      !has_struts(sheet.colour, std::span(track).first(sure)))
    found.append_range(std::span(track).first(sure));
}

}  // namespace

void complete_poles(Sheet& sheet, Image<float>& given, float blur_px) {
  const Size size = sheet.size();
  const int widest_px = std::max(4, static_cast<int>(widest_pole * side_of(size)));
  // A pole that leans, or lies along a row, still meets this lattice every few texels.
  constexpr int spacing_px = 11;
  const std::vector tracks = collect_rows<Pole>(size.height, [&](int y, std::vector<Pole>& found) {
    for (Point p(3 * y % spacing_px, y); p.x < size.width; p.x += spacing_px) {
      const std::optional ridge = ridge_at(sheet.disparity, p, widest_px);
      if (!ridge) continue;
      // The depth's ridge is often wider than the pole, and a little beside it.
      Pole pole = *ridge;
      float contrast = 0;
      for (const float share : {0.25f, 0.5f, 0.75f, 1.0f}) {
        Pole narrower = *ridge;
        narrower.half_px *= share;
        const float before = contrast;
        narrower = centred(sheet.colour, narrower, ridge->half_px / 2 + 1, contrast);
        if (contrast > before) pole = narrower;
      }
      if (contrast < 1.5f * least_contrast) continue;
      follow(sheet, pole, blur_px, found);
      pole.along = -pole.along;
      follow(sheet, pole, blur_px, found);
    }
  });
  for (const Pole& pole : tracks) {
    const auto steps = static_cast<int>(2 * pole.half_px);
    for (int step = -steps; step <= steps; ++step) {
      for (const float ahead_px : {0.0f, 0.5f}) {
        const vec2 offset = static_cast<float>(step) / 2 * perpendicular(pole.along) + ahead_px * pole.along;
        const Point p = texel_near(size, pole.centre + offset);
        at(sheet.disparity, p) = std::max(at(sheet.disparity, p), pole.near);
        at(given, p) = std::max(at(given, p), pole.near);
      }
    }
  }
}

}  // namespace oriel
