#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/trigonometric.hpp>

#include "core/parallel.hpp"
#include "scene/panorama.hpp"
#include "support/pictures.hpp"

// A furnished room, traced exactly from any view.

namespace oriel::test {

struct RoomPicture {
  Image<Rgba8> colour;
  Image<float> inverse_depth;

  [[nodiscard]] Panorama panorama() const { return {.colour = colour, .inverse_depth = inverse_depth}; }
};

/// The walls, floor and ceiling are bluish, and the furniture is reddish.
inline bool is_furniture(Rgba8 pixel) { return pixel.r > pixel.b; }

inline RoomPicture traced_room(const Camera& view, Size size) {
  struct Block {
    vec3 low, high;
  };
  // The room, five cupboards and three thin posts. The first cupboard stands across the seam.
  static constexpr std::array<Block, 9> blocks{{{{-2.4f, -1.5f, -2.9f}, {2.7f, 1.2f, 2.3f}},
                                                {{-0.2f, -1.5f, 1.2f}, {0.3f, 0.2f, 1.6f}},
                                                {{0.9f, -1.5f, -1.3f}, {1.4f, -0.3f, -0.8f}},
                                                {{-1.7f, -1.5f, -0.3f}, {-1.2f, 0.1f, 0.3f}},
                                                {{-0.4f, -1.5f, -1.8f}, {0.1f, -0.6f, -1.4f}},
                                                {{0.8f, -1.5f, 0.7f}, {1.2f, 0.3f, 1.1f}},
                                                {{-1, -1.5f, -1.1f}, {-0.94f, 1.2f, -1.04f}},
                                                {{1.3f, -1.5f, 0}, {1.36f, 1.2f, 0.06f}},
                                                {{-0.9f, -1.5f, 0.9f}, {-0.84f, 1.2f, 0.96f}}}};
  RoomPicture picture{.colour = Image<Rgba8>(size), .inverse_depth = Image<float>(size)};
  parallel_for(size.height, [&](int y) {
    for (int x = 0; x < size.width; ++x) {
      const Ray ray = ray_through(view, size, vec2(x, y));
      const vec3 per_m = 1.0f / (ray.direction + 1e-12f);
      float distance = 0;
      vec3 tint(60, 110, 190);
      for (const Block& block : blocks) {
        const vec3 a = (block.low - ray.origin_m) * per_m;
        const vec3 b = (block.high - ray.origin_m) * per_m;
        const vec3 in = glm::min(a, b);
        const vec3 out = glm::max(a, b);
        const float enter = std::max({in.x, in.y, in.z});
        const float leave = std::min({out.x, out.y, out.z});
        if (&block == blocks.data()) {
          distance = leave;
        } else if (enter > 0 && enter < std::min(leave, distance)) {
          distance = enter;
          tint = {190, 110, 60};
        }
      }
      const vec3 wave = glm::sin(5.0f * (ray.origin_m + distance * ray.direction));
      picture.colour(x, y) = pixel_of(tint + 12 * (wave.x + wave.y + wave.z));
      picture.inverse_depth(x, y) = 1 / distance;
    }
  });
  return picture;
}

}  // namespace oriel::test
