#pragma once

#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/gtc/color_space.hpp>
#include <glm/vec4.hpp>

#include "core/srgb.hpp"
#include "render/target.hpp"

namespace oriel {

/// Between the levels of a colour space and linear light, with alpha as the fourth number. All run from 0
/// to 1.
class Transfer {
 public:
  [[nodiscard]] static const Transfer& of(ColourSpace /*space*/) {
    static const Transfer srgb;
    return srgb;
  }

  [[nodiscard]] static float level(float light) { return glm::convertLinearToSRGB(glm::vec1(light), 2.4f).x; }
  [[nodiscard]] const std::array<float, 256>& lights() const { return lights_; }

  [[nodiscard]] glm::vec4 light(Rgba8 p) const {
    return {lights_[p.r], lights_[p.g], lights_[p.b], static_cast<float>(p.a) * (1.0f / 255)};
  }
  [[nodiscard]] static glm::vec4 light(Rgba16 p) {
    return glm::convertSRGBToLinear(glm::vec4(p.r, p.g, p.b, p.a) / 65535.0f);
  }

  void store(glm::vec4 light, Rgba8& pixel) const {
    const glm::ivec4 step(glm::clamp(light, 0.0f, 1.0f) * glm::vec4(steps, steps, steps, 255) + 0.5f);
    pixel = {levels_[step.r], levels_[step.g], levels_[step.b], static_cast<std::uint8_t>(step.a)};
  }
  static void store(glm::vec4 light, Rgba16& pixel) {
    store_levels(glm::convertLinearToSRGB(glm::clamp(light, 0.0f, 1.0f), 2.4f), pixel);
  }

  template <class Pixel>
  static void store_levels(glm::vec4 levels, Pixel& pixel) {
    using Level = decltype(pixel.r);
    const glm::vec<4, Level> whole(glm::clamp(levels, 0.0f, 1.0f) * float{std::numeric_limits<Level>::max()} +
                                   0.5f);
    pixel = {whole.r, whole.g, whole.b, whole.a};
  }

 private:
  static constexpr int steps = 8191;  ///< Enough for every 8-bit level to come back as it went in.

  Transfer() {
    for (int i = 0; i < 256; ++i) lights_[i] = linear_from_srgb(static_cast<float>(i) / 255);
    for (int step = 0; step <= steps; ++step)
      levels_[step] = srgb8_from_linear(static_cast<float>(step) / steps);
  }

  std::array<float, 256> lights_{};
  std::array<std::uint8_t, steps + 1> levels_{};
};

}  // namespace oriel
