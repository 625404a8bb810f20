#include "scene/room.hpp"

#include <cmath>

#include "scene/colour.hpp"
#include "scene/shapes.hpp"

namespace oriel {
namespace {

struct Wall {
  vec3 corner;  ///< Top left as seen from inside, where the room spans -1..1 across and up, and 0..-1 deep.
  vec3 along_u;
  vec3 along_v;
  int texels_per_cell;  ///< More where shadows are looked at.
};

constexpr std::array<Wall, 5> walls{{{{-1, -1, -1}, {2, 0, 0}, {0, 0, 1}, 18},
                                     {{-1, 1, -1}, {2, 0, 0}, {0, -2, 0}, 14},
                                     {{-1, 1, 0}, {0, 0, -1}, {0, -2, 0}, 10},
                                     {{1, 1, -1}, {0, 0, 1}, {0, -2, 0}, 10},
                                     {{-1, 1, 0}, {2, 0, 0}, {0, 0, -1}, 8}}};

/// The share of light that reaches a point of an empty room: less in the corners, and most in a pool at the
/// middle of the floor and the back, as under a lamp.
float room_glow(vec3 point, vec3 size) {
  const float unit = std::min(size.x, size.y);
  const vec3 gaps =
      vec3(size.x / 2 - std::abs(point.x), size.y / 2 - std::abs(point.y), size.z + point.z) / unit;
  // One of the gaps is that to the point's own wall, which the divisor takes out again.
  const vec3 open = 1.f - 0.4f * glm::exp(-gaps * 9.f);
  const vec3 from_pool = (point / size - vec3(0, -0.3f, -0.55f)) * vec3(2.3f, 1.35f, 0.9f);
  return open.x * open.y * open.z / 0.6f * (0.2f + 1.15f * std::exp(-1.3f * glm::dot(from_pool, from_pool)));
}

void add_border(Model3d& model, const Room& room, vec3 colour) {
  const vec2 inner = vec2(room.size_m()) / 2.f;
  const auto band = [&](float from_m, float to_m) {
    return shapes::surface({4, 1}, [&](vec2 uv) {
      constexpr std::array<vec2, 6> corners{{{-1, 1}, {1, 1}, {1, -1}, {-1, -1}, {-1, 1}, {1, 1}}};
      const auto side = static_cast<std::size_t>(4 * uv.x);
      const vec2 towards = glm::mix(corners[side], corners[side + 1], glm::fract(4 * uv.x));
      return vec3(towards * (inner + glm::mix(to_m, from_m, uv.y)), 0);
    });
  };
  Mesh frame;
  shapes::append(frame, band(0.05f * room.border_m, 1.01f * room.border_m), mat4(1), 0.07f * colour);
  shapes::append(frame, band(0, 0.05f * room.border_m), mat4(1), 0.25f + colour);
  shapes::add_part(model, std::move(frame), {.shading = Shading::unlit, .casts_shadow = false});
}

}  // namespace

vec3 Room::size_m() const {
  const vec2 opening = glass_m - 2 * border_m;
  return {opening, 0.9f * std::sqrt(opening.x * opening.y)};
}

Model3d room_model(const Room& room, Rgba8 colour) {
  const vec3 size = room.size_m();
  const vec3 scale = size * vec3(0.5f, 0.5f, 1);
  const float cell_m = std::min(size.x, size.y) / 8;
  const auto cells_along = [&](vec3 side) {
    return glm::clamp(std::round(glm::length(side * scale) / cell_m), 1.f, 64.f);
  };
  // The glow goes past 1, which a texture cannot hold.
  constexpr float headroom = 1.5f;
  Model3d model;
  for (const Wall& wall : walls) {
    const auto point = [&](vec2 uv) {
      return (wall.corner + uv.x * wall.along_u + uv.y * wall.along_v) * scale;
    };
    const vec2 cells(cells_along(wall.along_u), cells_along(wall.along_v));
    const glm::ivec2 texels = glm::ivec2(cells) * wall.texels_per_cell;
    const auto glow = [&](vec2 uv) { return vec4(vec3(room_glow(point(uv), size) / headroom), 1); };
    shapes::add_part(model, shapes::surface({1, 1}, point),
                     {.shading = Shading::wall,
                      .colour = vec4(headroom * linear_colour(colour), 1),
                      .grid_cells = cells,
                      .maps = {shapes::add_map(model, shapes::texture({texels.x, texels.y}, glow))}});
  }
  if (room.border_m > 0) add_border(model, room, linear_colour(colour));
  return model;
}

mat4 fitted_into(const Room& room, const BoundingBox& bounds) {
  const vec3 size = room.size_m();
  const vec3 fullness = bounds.size() / (size * vec3(0.8f, 0.84f, 0.85f));
  const float most = std::max({fullness.x, fullness.y, fullness.z});
  const float scale = most > 1e-30f ? 1 / most : 1;
  const vec3 held = bounds.size() * scale;
  // A flat model hovers a hair above the floor, or the two would fight for the same pixels.
  const vec3 centre(0, (held.y - size.y) / 2 + 1e-3f * size.y, -held.z / 2 - 0.3f * (size.z - held.z));
  return shapes::moved(centre) * shapes::scaled(vec3(scale)) * shapes::moved(-bounds.centre());
}

}  // namespace oriel
