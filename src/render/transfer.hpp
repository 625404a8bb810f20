#pragma once

#include <array>
#include <mutex>
#include <vector>

#include "render/target.hpp"
#include "scene/colour_space.hpp"
#include "scene/pixels.hpp"

namespace oriel {

/// Between the levels of a colour space and linear light, with alpha as the fourth number. Light is
/// multiplied by its alpha, which in pixels of 8 bits is taken to be 1.
class Transfer {
 public:
  [[nodiscard]] static const Transfer& of(ColourSpace space);

  [[nodiscard]] float level(float light) const { return level_of_(light); }
  /// Of each 16-bit level. Made on first use, which most runs never come to.
  [[nodiscard]] const std::vector<float>& deep_lights() const;

  [[nodiscard]] glm::vec4 light(Rgba8 p) const {
    return {lights_[p.r], lights_[p.g], lights_[p.b], static_cast<float>(p.a) * (1.0f / 255)};
  }
  [[nodiscard]] glm::vec4 light(Rgba16 p) const {
    const std::vector<float>& lights = deep_lights();
    return glm::vec4(lights[p.r], lights[p.g], lights[p.b], 1) * (static_cast<float>(p.a) / 65535);
  }

  void store(glm::vec4 light, Rgba8& pixel) const {
    const glm::ivec4 step(glm::clamp(light, 0.0f, 1.0f) * glm::vec4(steps, steps, steps, 255) + 0.5f);
    pixel = {levels_[step.r], levels_[step.g], levels_[step.b], static_cast<std::uint8_t>(step.a)};
  }
  void store(glm::vec4 light, Rgba16& pixel) const {
    const vec3 own = vec3(light) / std::max(light.a, least_alpha);
    store_levels({level_of_(own.r), level_of_(own.g), level_of_(own.b), light.a}, pixel);
  }

  template <class Pixel>
  static void store_levels(glm::vec4 levels, Pixel& pixel) {
    pixel = pixel_of<Pixel>(levels);
  }

  /// Colour is never divided by less than this.
  static constexpr float least_alpha = 1e-6f;

 private:
  static constexpr int steps = 8191;  ///< Enough for every 8-bit level to come back as it went in.

  explicit Transfer(ColourSpace space);

  ColourSpace space_;
  LevelTable level_of_;
  std::array<float, 256> lights_{};
  std::array<std::uint8_t, steps + 1> levels_{};
  mutable std::once_flag made_deep_;
  mutable std::vector<float> deep_lights_;
};

}  // namespace oriel
