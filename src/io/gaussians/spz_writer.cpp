#include "io/gaussians/spz_writer.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <numbers>

namespace oriel {
namespace {

constexpr int written_fraction_bits = 12;

void put_word(std::string& bytes, std::uint32_t word, int count = 4) {
  for (int i = 0; i < count; ++i) bytes.push_back(static_cast<char>(word >> (8 * i)));
}

void put_level(std::string& bytes, float level) {
  put_word(bytes, static_cast<std::uint32_t>(std::clamp(level + 0.5f, 0.0f, 255.0f)), 1);
}

/// A flat or thin Gaussian has axes of no length, whose directions follow from the others.
glm::quat turn_of(const mat3& axes) {
  std::array order{0, 1, 2};
  std::ranges::sort(order, std::greater(), [&](int k) { return glm::length(axes[k]); });
  const auto unit_or = [](vec3 v, vec3 other) { return glm::normalize(glm::length(v) > 1e-18f ? v : other); };
  mat3 turn(0);
  const vec3 first = turn[order[0]] = unit_or(axes[order[0]], {1, 0, 0});
  turn[order[1]] = unit_or(axes[order[1]], glm::cross(first, mat3(1)[std::abs(first.x) < 0.5f ? 0 : 1]));
  turn[order[2]] = glm::cross(turn[(order[2] + 1) % 3], turn[(order[2] + 2) % 3]);
  return glm::normalize(glm::quat_cast(turn));
}

/// The place of the largest component, and then a sign and nine bits for each of the others.
std::uint32_t packed_turn(glm::quat turn) {
  constexpr float most = 511;
  const std::array parts{turn.x, turn.y, turn.z, turn.w};
  const auto largest = static_cast<std::uint32_t>(
      std::ranges::max_element(parts, {}, [](float part) { return std::abs(part); }) - parts.begin());
  std::uint32_t word = largest;
  for (std::uint32_t k = 0; k < parts.size(); ++k) {
    if (k == largest) continue;
    const float size = std::min(std::abs(parts.at(k)) * std::numbers::sqrt2_v<float> * most + 0.5f, most);
    word = word << 10 | (parts.at(k) * parts.at(largest) < 0 ? 512U : 0U) | static_cast<std::uint32_t>(size);
  }
  return word;
}

Result<std::string> gzipped(const std::string& bytes) {
  constexpr int gzip_window = 16 + MAX_WBITS;
  constexpr int memory_level = 8;
  z_stream stream{.next_in = reinterpret_cast<const Bytef*>(bytes.data()),
                  .avail_in = static_cast<uInt>(bytes.size())};
  int status = deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, gzip_window, memory_level, Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, stream.avail_in), '\0');
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  if (status == Z_OK) status = deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  if (status != Z_STREAM_END) return fail(Errc::too_large, "there is no memory to pack the Gaussians");
  return packed;
}

}  // namespace

Result<std::string> to_spz(const Gaussians& scene) {
  constexpr std::uint32_t version = 3;
  constexpr float colour_gain = 0.15f / 0.28209479f;
  const auto degree = static_cast<std::uint32_t>(std::lround(std::sqrt(scene.harmonic_terms + 1)) - 1);
  std::string bytes = "NGSP";
  put_word(bytes, version);
  put_word(bytes, static_cast<std::uint32_t>(scene.items.size()));
  put_word(bytes, degree | written_fraction_bits << 8U | (scene.antialiased ? 1U : 0U) << 16U);
  for (const Gaussian& item : scene.items)
    for (int k = 0; k < 3; ++k)
      put_word(bytes,
               static_cast<std::uint32_t>(std::lround(std::ldexp(item.centre[k], written_fraction_bits))), 3);
  for (const Gaussian& item : scene.items) put_level(bytes, 255 * item.opacity);
  for (const Gaussian& item : scene.items)
    for (int k = 0; k < 3; ++k) put_level(bytes, 255 * (0.5f + colour_gain * (item.colour[k] - 0.5f)));
  for (const Gaussian& item : scene.items)
    for (int k = 0; k < 3; ++k) put_level(bytes, 16 * (std::log(glm::length(item.axes[k]) + 1e-9f) + 10));
  for (const Gaussian& item : scene.items) put_word(bytes, packed_turn(turn_of(item.axes)));
  for (const std::int16_t steps : scene.harmonics)
    put_level(bytes, 128 * (static_cast<float>(steps) * harmonic_step + 1));
  return gzipped(bytes);
}

}  // namespace oriel
