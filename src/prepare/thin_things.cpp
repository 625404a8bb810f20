#include "prepare/thin_things.hpp"

#include <numbers>
#include <optional>

#include "prepare/flood.hpp"

namespace oriel {
namespace {

// In widths of the map's edges: a thing narrower than the first is straightened, and one narrower than the
// second has lost height, which lies up to the third to each side.
constexpr float thin_widths = 2;
constexpr float lowered_widths = 1.3f;
constexpr float spill_widths = 0.8f;
/// A lower thing hardly lags, and its matte is less sure than its depth.
constexpr float least_height = 20;
/// A thing is made straight over this share of the picture's side, each way.
constexpr float straight_reach = 0.12f;

/// A texel of a thin thing.
struct ThinTexel {
  Point at;
  Sides sides;
  float height;  ///< The disparity that it is found to have.
};

struct Scene {
  const Surfaces* matte;
  const Image<float>* given;

  [[nodiscard]] float alpha(const Sides& own, Point p) const { return share_in(*matte, own, p); }

  /// How many steps of `way` stay on the near surface.
  [[nodiscard]] int run(const Sides& own, Point p, vec2 way, int most) const {
    int steps = 0;
    for (vec2 next = vec2(p) + way; steps < most; next += way, ++steps) {
      const Point q(glm::floor(next + 0.5f));
      if (!inside(matte->size(), q) || alpha(own, q) < 0.5f) break;
    }
    return steps;
  }
};

std::optional<ThinTexel> measured(const Scene& scene, Point p, const Sides& own, float blur_px) {
  float least_px = thin_widths * blur_px;
  Point across(0);
  Point ends(0);
  for (const Point way : axes) {
    const int most = static_cast<int>(least_px);
    const Point steps(scene.run(own, p, -way, most), scene.run(own, p, way, most));
    const float width_px = static_cast<float>(steps.x + steps.y + 1) * glm::length(vec2(way));
    if (width_px >= least_px) continue;
    least_px = width_px;
    across = way;
    ends = steps;
  }
  if (across == Point(0)) return std::nullopt;
  // A line that only grazes something round is short too, but the thing widens at once on one side of it.
  const auto reach = static_cast<int>(thin_widths * blur_px);
  for (const int sign : {-1, 1}) {
    const Point along = sign * Point(-across.y, across.x);
    if (scene.run(own, p, -along, 2) == 2 || scene.run(own, p, along, reach) < reach) continue;
    const Point inner = p + reach * along;
    if (scene.run(own, inner, across, reach) + scene.run(own, inner, -across, reach) >= reach)
      return std::nullopt;
  }

  if (least_px > lowered_widths * blur_px) return ThinTexel{.at = p, .sides = own, .height = own.near};
  ends += static_cast<int>(std::lround(spill_widths * blur_px / glm::length(vec2(across))));
  float area = 0;
  float width = 0;
  for (int i = -ends.x; i <= ends.y; ++i) {
    const Point q = clamped(scene.matte->size(), p + i * across);
    const Sides& sides = at(*scene.matte, q);
    // What lies beside it, nearer still, is left out.
    if (sides.far > own.middle()) continue;
    area += at(*scene.given, q) - sides.far;
    width += scene.alpha(own, q);
  }
  // A matte that is wrong must not move the thing far.
  const float height = std::clamp(area / width, 0.9f * own.jump(), 2.5f * own.jump());
  return ThinTexel{.at = p, .sides = own, .height = own.far + height};
}

vec2 direction_of(const Scene& scene, const ThinTexel& texel, int reach) {
  constexpr int count = 24;
  vec2 best(1, 0);
  int longest = -1;
  for (int i = 0; i < count; ++i) {
    const float angle = std::numbers::pi_v<float> * static_cast<float>(i) / count;
    const vec2 way(std::cos(angle), std::sin(angle));
    const int length = scene.run(texel.sides, texel.at, 2.0f * way, reach / 2) +
                       scene.run(texel.sides, texel.at, -2.0f * way, reach / 2);
    if (length <= longest) continue;
    longest = length;
    best = way;
  }
  return best;
}

/// Follows the thing both ways, and fits a line to the heights on the way.
float straightened(const Scene& scene, const Image<float>& heights, const ThinTexel& texel, int reach) {
  constexpr int stride_px = 3;
  const vec2 along = direction_of(scene, texel, reach / 3);
  vec3 moments(1, 0, 0);  // Of the place along it: the count, the sum and the sum of squares.
  vec2 sums(0);           // Of the rise, and of the rise times the place.
  for (const int sign : {-stride_px, stride_px}) {
    vec2 position(texel.at);
    for (int place = sign; std::abs(place) <= reach; place += sign) {
      position += static_cast<float>(sign) * along;
      const auto has_thing = [&](float aside) {
        const Point q(glm::floor(position + aside * perpendicular(along) + 0.5f));
        return inside(heights.size(), q) && scene.alpha(texel.sides, q) >= 0.5f;
      };
      constexpr std::array sidesteps{0.0f, 1.0f, -1.0f};
      const auto aside = std::ranges::find_if(sidesteps, has_thing);
      if (aside == sidesteps.end()) break;
      position += *aside * perpendicular(along);
      const float rise = at(heights, texel_near(heights.size(), position)) - texel.height;
      if (std::abs(rise) > (texel.height - texel.sides.far) / 3) continue;
      const auto t = static_cast<float>(place);
      moments += vec3(1, t, t * t);
      sums += vec2(rise, rise * t);
    }
  }
  // A short stretch says little of the slope.
  moments.z += static_cast<float>(reach * reach) / 3;
  return texel.height +
         (moments.z * sums.x - moments.y * sums.y) / (moments.x * moments.z - moments.y * moments.y);
}

}  // namespace

void restore_thin_things(Surfaces& matte, const Image<float>& given, const Image<float>& settled,
                         float blur_px, float nearest) {
  const Scene scene{.matte = &matte, .given = &given};
  const Size size = matte.size();
  Image<float> heights(size);
  std::vector thin = collect_rows<ThinTexel>(size.height, [&](int y, std::vector<ThinTexel>& found) {
    for (Point p(0, y); p.x < size.width; ++p.x) {
      const Sides& own = at(matte, p);
      at(heights, p) = own.settled();
      // Hair has the depth of its owner, and the map has it on the ground.
      if (own.share <= 0.5f || own.jump() < least_height || at(settled, p) < own.middle()) continue;
      if (const std::optional texel = measured(scene, p, own, blur_px)) {
        found.push_back(*texel);
        at(heights, p) = texel->height;
      }
    }
  });
  const int reach = std::max(1, static_cast<int>(straight_reach * side_of(size)));
  parallel_each(
      thin, [&](ThinTexel& texel) { texel.height = straightened(scene, heights, texel, reach); },
      usual_grain / 8);

  // The soft rim of each thing follows it.
  const Flood rims = flood(size, thin, [&](const ThinTexel& texel, Point p) {
    const Sides& sides = at(matte, p);
    return sides.jump() > 0 && (sides.share <= 0.5f || at(settled, p) < sides.middle()) &&
           std::abs(sides.near - texel.sides.near) < texel.sides.jump() / 2 &&
           static_cast<float>(length_squared(p - texel.at)) <= blur_px * blur_px;
  });
  parallel_each(rims.reached, [&](Point p) {
    Sides& sides = at(matte, p);
    sides.near = std::max(std::min(thin[at(rims.seed, p)].height, nearest), sides.middle());
  });
}

}  // namespace oriel
