#pragma once

// What the readers of Gaussians share. `name` is the file's, for messages.

#include <algorithm>
#include <cmath>
#include <functional>
#include <glm/vec4.hpp>
#include <span>
#include <string_view>

#include "oriel/result.hpp"
#include "scene/gaussians.hpp"

namespace oriel::gaussian_io {

using glm::vec4;

/// Training leaves y down and z forward.
inline constexpr mat3 half_turn_about_x{1, 0, 0, 0, -1, 0, 0, 0, -1};

[[nodiscard]] std::unexpected<Error> damaged(std::string_view name, std::string_view cause);
/// Fails for none, and past the limit.
[[nodiscard]] Result<> check_count(std::string_view name, std::uint64_t count);

[[nodiscard]] Gaussians sized_scene(std::size_t count, int harmonic_terms);
/// Sets each item to `make(i)`, on all cores.
void fill_items(Gaussians& scene, const std::function<Gaussian(std::size_t i)>& make);
/// Sets the harmonics of item `i` to `value(term, channel)`.
template <class Value>
void set_harmonics(Gaussians& scene, std::size_t i, const Value& value) {
  constexpr float most_steps = 32767;
  std::size_t place = i * 3 * scene.harmonic_terms;
  for (int term = 0; term < scene.harmonic_terms; ++term) {
    for (int channel = 0; channel < 3; ++channel) {
      const float steps = value(term, channel) / harmonic_step;
      scene.harmonics[place++] =
          static_cast<std::int16_t>(std::isnan(steps) ? 0 : std::clamp(steps, -most_steps, most_steps));
    }
  }
}

[[nodiscard]] bool is_sound(const Gaussian& gaussian);
void drop_unsound(Gaussians& scene);

/// The quaternion starts with w, and need not have unit length.
[[nodiscard]] mat3 axes_of(vec4 wxyz, vec3 sigma);
/// A unit quaternion from its three smallest components, and the place of the other.
[[nodiscard]] vec4 with_largest(vec3 smallest, unsigned place);
/// From the coefficient of the constant harmonic.
[[nodiscard]] inline vec3 colour_of(vec3 constant_term) { return 0.5f + 0.28209479f * constant_term; }

template <int Count>
[[nodiscard]] glm::vec<Count, float> bytes_at(std::string_view bytes, std::size_t offset) {
  glm::vec<Count, float> values{};
  for (int k = 0; k < Count; ++k) values[k] = static_cast<unsigned char>(bytes[offset + k]);
  return values;
}

/// As training, SHARP and SuperSplat write it, or a plain point cloud.
[[nodiscard]] Result<Gaussians> parse_ply_gaussians(std::string_view name, std::string_view bytes);

[[nodiscard]] Result<> check_spz_header(std::string_view name, std::string_view start);
[[nodiscard]] Result<Gaussians> parse_spz(std::string_view name, std::string_view bytes);

/// Makes the points of a cloud just large enough to close the gaps between them.
void size_points(std::span<Gaussian> points);

}  // namespace oriel::gaussian_io
