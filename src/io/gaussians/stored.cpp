#include "io/gaussians/stored.hpp"

#include <glm/gtc/quaternion.hpp>

#include "core/limits.hpp"
#include "core/parallel.hpp"

namespace oriel::gaussian_io {
namespace {

/// Far past any real scene, and small enough that no product in the renderer overflows.
constexpr float largest_number = 1e9f;

}  // namespace

std::unexpected<Error> damaged(std::string_view name, std::string_view cause) {
  return fail(Errc::bad_file, "{}: is damaged or cut short ({}); copy or export it again", name, cause);
}

Result<> check_count(std::string_view name, std::uint64_t count) {
  if (count == 0) return fail(Errc::bad_file, "{}: has no points to draw; export it again", name);
  if (count > limits::gaussians)
    return fail(Errc::too_large, "{}: has {} points, and the limit is {} million; thin it out or crop it",
                name, count, limits::gaussians / 1'000'000);
  return {};
}

Gaussians sized_scene(std::size_t count, int harmonic_terms) {
  return {.items = std::vector<Gaussian>(count),
          .harmonic_terms = harmonic_terms,
          .harmonics = std::vector<std::int16_t>(count * 3 * harmonic_terms)};
}

void fill_items(Gaussians& scene, const std::function<Gaussian(std::size_t)>& make) {
  parallel_each(scene.items, [&](Gaussian& item) { item = make(&item - scene.items.data()); });
}

bool is_sound(const Gaussian& gaussian) {
  const auto within = [](vec3 v) { return glm::all(glm::lessThan(glm::abs(v), vec3(2 * largest_number))); };
  return within(gaussian.centre) && within(gaussian.colour) && within(gaussian.axes[0]) &&
         within(gaussian.axes[1]) && within(gaussian.axes[2]) && gaussian.opacity >= 0 &&
         gaussian.opacity <= 1;
}

void drop_unsound(Gaussians& scene) {
  const std::ptrdiff_t row = 3 * scene.harmonic_terms;
  std::ptrdiff_t kept = 0;
  for (std::ptrdiff_t i = 0; i < std::ssize(scene.items); ++i) {
    if (!is_sound(scene.items[i])) continue;
    if (kept < i) {
      scene.items[kept] = scene.items[i];
      std::copy_n(scene.harmonics.begin() + i * row, row, scene.harmonics.begin() + kept * row);
    }
    ++kept;
  }
  scene.items.resize(kept);
  scene.harmonics.resize(kept * row);
}

mat3 axes_of(vec4 wxyz, vec3 sigma) {
  const float length = glm::length(wxyz);
  const vec4 unit = length == 0 ? vec4(1, 0, 0, 0) : wxyz / length;
  mat3 axes = glm::mat3_cast(glm::quat(unit[0], unit[1], unit[2], unit[3]));
  for (int k = 0; k < 3; ++k) axes[k] *= std::min(std::abs(sigma[k]), largest_number);
  return axes;
}

vec4 with_largest(vec3 smallest, unsigned place) {
  vec4 whole(std::sqrt(std::max(0.0f, 1 - glm::dot(smallest, smallest))));
  for (int k = 0; k < 3; ++k) whole[std::cmp_less(k, place) ? k : k + 1] = smallest[k];
  return whole;
}

}  // namespace oriel::gaussian_io
