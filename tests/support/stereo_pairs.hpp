#pragma once

#include <functional>

#include "prepare/stereo/pair_depth.hpp"
#include "support/rooms.hpp"

// Stereo pairs whose depth is known.

namespace oriel::test {

/// Smooth noise from -1 to 1, with a bump about every whole number.
inline float bumps(vec3 place) {
  const glm::ivec3 cell(glm::floor(place));
  const vec3 within = glm::smoothstep(0.0f, 1.0f, place - vec3(cell));
  float sum = 0;
  for (int i = 0; i < 8; ++i) {
    const glm::ivec3 corner(i & 1, (i >> 1) & 1, i >> 2);
    const glm::uvec3 key(cell + corner);
    std::uint32_t hash = key.x * 0x9E3779B1U + key.y * 0x85EBCA77U + key.z * 0xC2B2AE3DU;
    hash = (hash ^ (hash >> 15)) * 0x2C1B3C6DU;
    const vec3 weights = glm::mix(1.0f - within, within, vec3(corner));
    sum += weights.x * weights.y * weights.z * (static_cast<float>((hash ^ (hash >> 13)) & 1023) / 512 - 1);
  }
  return sum;
}

/// The traced room with a grain on every surface, which has about `bumps_per_m` at its finest.
inline RoomPicture grained_room(const Camera& view, Size size, float bumps_per_m) {
  RoomPicture room = traced_room(view, size);
  parallel_texels(size, [&](Point p) {
    const Ray ray = ray_through(view, size, p);
    const vec3 place = bumps_per_m * (ray.origin_m + ray.direction / at(room.inverse_depth, p)) + 0.37f;
    at(room.colour, p) = pixel_of(colour_of(at(room.colour, p)) + 22 * (bumps(place) + bumps(place / 3.1f)));
    if (view.projection != Projection::equirect) at(room.inverse_depth, p) /= -ray.direction.z;
  });
  return room;
}

struct RoomPair {
  RoomPicture left, right;
  StereoRig rig;

  [[nodiscard]] EyePair eyes() const { return {left.colour, right.colour}; }
};

inline RoomPair flat_room_pair(Size size, float baseline_m) {
  constexpr float fov_deg = 80;
  const auto eye = [&](float x_m) {
    return grained_room({.eye_m = {x_m, -0.5f, 0}, .fov_deg = fov_deg}, size,
                        static_cast<float>(size.width) / 16);
  };
  return {eye(0), eye(baseline_m), {.baseline_m = baseline_m, .fov_deg = fov_deg}};
}

inline RoomPair sphere_room_pair(Size size, float baseline_m) {
  const auto eye = [&](float offset_m) {
    return grained_room({.projection = Projection::equirect, .eye_offset_m = offset_m}, size,
                        static_cast<float>(size.width) / 48);
  };
  return {eye(-baseline_m / 2), eye(baseline_m / 2), {.baseline_m = baseline_m, .part = SpherePart{}}};
}

}  // namespace oriel::test
