#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>
#include <optional>

#include "core/parallel.hpp"
#include "render/splat/flat_scene.hpp"
#include "render/splat/splat.hpp"
#include "render/warp/warp.hpp"

namespace oriel {
namespace {

/// One pixel's ray as the picture sees it. A spot is a place in the z-buffer, from 0 to 1 each way.
struct SightLine {
  const SplatView* view;
  EpipolarLine photo{};
  vec3 ray{};
  vec3 aside{};     ///< The part of the eye's offset that is square to the ray.
  float speed = 0;  ///< Texels for each step of nearness.
  vec2 spot{};

  [[nodiscard]] vec2 at(float nearness) const {
    if (!view->sphere) return photo.at(nearness);
    const vec3 across = aside * (view->farthest + view->unit * nearness);
    const vec2 angles = angles_of(across + ray * std::sqrt(std::max(0.0f, 1 - glm::dot(across, across))));
    return view->texels.centre_px + (angles - view->texels.centre_angles) * view->texels.px_per_rad;
  }
};

vec2 spot_towards(vec3 direction) {
  return 0.5f + angles_of(direction) * vec2(0.5f, -1) * std::numbers::inv_pi_v<float>;
}

SightLine sight_line(const LayeredImage& scene, const SplatView& view, vec2 pixel) {
  SightLine line{.view = &view};
  if (view.sphere) {
    line.ray = glm::normalize(view.rays.origin_from_pixel *
                              (view.equirect ? direction_of(view.pixels.angles_at(pixel)) : vec3(pixel, 1)));
    line.aside = view.eye_m - line.ray * glm::dot(view.eye_m, line.ray) + glm::cross(line.ray, view.stereo_m);
    line.speed = glm::length(line.aside) * view.unit * -view.texels.px_per_rad.y;
    line.spot = spot_towards(line.ray);
  } else {
    line.photo = view.rays.through(pixel);
    line.speed = glm::length(line.photo.slope);
    line.spot = line.photo.at(view.focus) / extent_of(scene.size);
  }
  line.speed = std::max(line.speed, 1 / (4 * max_nearness));
  return line;
}

/// Where the eye sees a texel.
vec2 landing_spot(const LayeredImage& scene, const SplatView& view, vec2 texel, float nearness) {
  if (!view.sphere) {
    const Rays& rays = view.rays;
    const vec2 origin = (texel - rays.slope_offset * nearness) / (1 + rays.slope_gain * nearness);
    return (origin + (rays.slope_offset + rays.slope_gain * origin) * view.focus) / extent_of(scene.size);
  }
  const float inverse_depth = view.farthest + view.unit * nearness;
  const vec3 seen = direction_of(view.texels.angles_at(texel)) - view.eye_m * inverse_depth;
  // Solves seen = t ray + cross(ray, stereo) for the ray, taking t as the length of `seen`.
  const vec3 twist = view.stereo_m * inverse_depth / glm::length(seen);
  return spot_towards(seen - glm::cross(seen, twist) + twist * glm::dot(seen, twist));
}

int row_of(const SplatView& view, float spot, float reach) {
  return std::clamp(static_cast<int>(std::floor(spot * static_cast<float>(view.cells.height) + reach)), 0,
                    view.cells.height - 1);
}

int column_of(const SplatView& view, int row, float spot, float reach) {
  const int count = view.columns(row);
  return (static_cast<int>(std::floor(spot * static_cast<float>(count) + reach)) + count) % count;
}

Image<Nearness> z_buffer_of(const LayeredImage& scene, const SplatView& view) {
  Image<Nearness> cells(view.cells, 0);
  const int border = view.sphere ? flat_border_px : 0;
  for (int y = border; y < scene.size.height - border; ++y) {
    for (int x = border; x < scene.size.width - border; ++x) {
      const Nearness nearness = scene.nearness(x, y);
      if (nearness > view.top) continue;
      const vec2 spot = landing_spot(scene, view, vec2(x, y), nearness);
      if (!view.sphere && spot != glm::clamp(spot, 0.0f, 1.0f)) continue;
      const int row = row_of(view, spot.y, 0);
      Nearness& cell = cells(column_of(view, row, spot.x, 0), row);
      cell = std::max(cell, nearness);
    }
  }
  return cells;
}

/// The greatest nearness under `limit` in the four cells at `reach` from the line.
float guess_round(const Image<Nearness>& cells, const SightLine& line, float reach, float limit) {
  const vec2 spot = glm::clamp(line.spot, 0.0f, 1.0f);
  float best = 0;
  for (const float down : {-reach, reach}) {
    const int row = row_of(*line.view, spot.y, down);
    for (const float across : {-reach, reach}) {
      const float nearness = cells(column_of(*line.view, row, spot.x, across), row);
      if (nearness < limit) best = std::max(best, nearness);
    }
  }
  return best;
}

/// The picture's depth where the line has the given nearness. At a cliff it is the near side's, so that the
/// texels of mixed colour along an outline move with it.
float depth_under(const LayeredImage& scene, const SightLine& line, float nearness) {
  const vec2 at = line.at(nearness);
  const vec2 corner =
      glm::floor(glm::clamp(at, vec2(guard_px - 1), extent_of(scene.size) - float{1 + guard_px}));
  const auto x = static_cast<int>(corner.x);
  const auto y = static_cast<int>(corner.y);
  const auto [least, most] = std::minmax<float>(
      {static_cast<float>(scene.nearness(x, y)), static_cast<float>(scene.nearness(x + 1, y)),
       static_cast<float>(scene.nearness(x, y + 1)), static_cast<float>(scene.nearness(x + 1, y + 1))});
  return (most - least) * line.speed > apart_px ? most : linear_depth(scene, 0, at).nearness;
}

Hit find_by_splat(const LayeredImage& scene, const Image<Nearness>& cells, const SightLine& line) {
  const float tolerance = landing_px / line.speed;
  const float first = guess_round(cells, line, first_reach, max_nearness + 1);
  float depth = depth_under(scene, line, first);
  if (std::abs(depth - first) <= tolerance) return {.nearness = depth};

  const float second = std::max(depth, guess_round(cells, line, second_reach, first - tolerance));
  depth = depth_under(scene, line, second);
  if (std::abs(depth - second) <= tolerance) return {.nearness = depth};

  // The ray is before the picture at `front`, and behind it one `step` farther.
  float front = line.view->top;
  float step = front;
  for (int i = 0; i < line.view->halvings; ++i) {
    step /= 2;
    if (depth_under(scene, line, front - step) <= front - step) front -= step;
  }
  const float into_gap = front - depth_under(scene, line, front);
  if (into_gap <= tolerance) return {.nearness = front};
  const float inset = front + fill_inset_px / line.speed;
  const float mirrored = inset + fill_mirror * into_gap;
  const bool still_far = depth_under(scene, line, mirrored) < front;
  return {.nearness = still_far ? mirrored : front, .hole = true};
}

Hit find_by_search(const LayeredImage& scene, const SightLine& line) {
  const float spacing = line.view->top / (search_taps - 1);
  const float tolerance = search_tolerance * std::max(spacing, 1 / line.speed);
  float farthest = max_nearness + 1;
  Hit found{.nearness = 0, .hole = true};
  for (int tap = search_taps - 1; tap >= 0; --tap) {
    const float nearness = spacing * static_cast<float>(tap);
    const float depth = depth_under(scene, line, nearness);
    if (std::abs(depth - nearness) <= tolerance) return {.nearness = depth};
    if (depth < farthest - tolerance) {
      farthest = depth;
      found.nearness = nearness;
    }
  }
  return found;
}

}  // namespace

void splat_reference(const LayeredImage& scene, const SplatView& view, const RenderOptions& options,
                     HostPixels frame) {
  const Image<Nearness> cells =
      options.method == Method::splat ? z_buffer_of(scene, view) : Image<Nearness>();
  const auto find = [&](const SightLine& line) -> Hit {
    if (options.method == Method::splat) return find_by_splat(scene, cells, line);
    if (options.method == Method::search) return find_by_search(scene, line);
    return {.nearness = linear_depth(scene, 0, line.at(view.focus)).nearness};
  };
  parallel_for(frame.height(), [&](int y) {
    for (int x = 0; x < frame.width(); ++x) {
      const SightLine line = sight_line(scene, view, vec2(x, y));
      const Hit found = find(line);
      const vec2 at = line.at(found.nearness);
      store_pixel(scene, found.hole && options.show_holes ? hole_sample : cubic_sample(scene, 0, at),
                  linear_depth(scene, 0, at).nearness, frame, x, y);
    }
  });
}

}  // namespace oriel
