#pragma once

#include <functional>
#include <glm/ext/matrix_transform.hpp>
#include <numbers>

#include "scene/model.hpp"

// For making models in code.

namespace oriel::shapes {

inline constexpr float half_turn = std::numbers::pi_v<float>;
inline constexpr float full_turn = 2 * half_turn;

/// A grid of `cells` over u and v from 0 to 1. From the front, u runs to the right and v down, as in a
/// picture.
[[nodiscard]] Mesh surface(Size cells, const std::function<vec3(vec2 uv)>& point);

/// Turns an outline, given as radius and height from top to bottom, about the y axis. The seam is at -z.
[[nodiscard]] Mesh lathe(Size cells, const std::function<vec2(float v)>& outline);

[[nodiscard]] Mesh ellipsoid(vec3 radii, int rings = 16);

/// Along a path that never runs parallel to the x axis.
[[nodiscard]] Mesh tube(Size cells, const std::function<vec3(float)>& path,
                        const std::function<float(float)>& radius);

/// Sets the colour of each vertex from its coordinates.
[[nodiscard]] Mesh painted(Mesh mesh, const std::function<vec3(vec2 uv)>& colour);

/// Adds a copy of `part`, whose colours are multiplied by `tint`. Both must come from the functions above.
void append(Mesh& mesh, const Mesh& part, const mat4& transform = mat4(1), vec3 tint = vec3(1));

/// `texel` gives linear colour and straight alpha.
[[nodiscard]] Image<Rgba8> texture(Size size, const std::function<vec4(vec2 uv)>& texel);

/// Adds an image to the model, and returns a map that shows it once.
[[nodiscard]] TextureMap add_map(Model3d& model, Image<Rgba8> image);

/// Adds a node that shows `mesh` in a new material, and returns its index.
int add_part(Model3d& model, Mesh mesh, Material material, Node node = {});

[[nodiscard]] inline mat4 moved(vec3 offset) { return glm::translate(mat4(1), offset); }
[[nodiscard]] inline mat4 scaled(vec3 factors) { return glm::scale(mat4(1), factors); }
[[nodiscard]] inline mat4 turned(float angle_rad, vec3 axis) { return glm::rotate(mat4(1), angle_rad, axis); }
/// Turns +z to `forward`, which is not upright, and keeps +y as near to up as it can.
[[nodiscard]] mat4 facing(vec3 forward);

inline constexpr vec3 x_axis{1, 0, 0};
inline constexpr vec3 y_axis{0, 1, 0};
inline constexpr vec3 z_axis{0, 0, 1};

}  // namespace oriel::shapes
