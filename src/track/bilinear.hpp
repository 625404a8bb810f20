#pragma once

#include <glm/common.hpp>
#include <glm/vec4.hpp>

#include "oriel/image.hpp"
#include "view/camera.hpp"

namespace oriel {

/// `value(pixel)` between pixel centres, which are at whole numbers. The picture's edges repeat.
template <class Pixel, class Value>
[[nodiscard]] auto bilinear_of(ImageView<const Pixel> picture, vec2 at, const Value& value) {
  const vec2 last(picture.width() - 1, picture.height() - 1);
  at = glm::clamp(at, vec2(0), last);
  const glm::ivec2 low(at);
  const glm::ivec2 high(glm::min(at + 1.f, last));
  const vec2 share = at - vec2(low);
  return glm::mix(glm::mix(value(picture(low.x, low.y)), value(picture(high.x, low.y)), share.x),
                  glm::mix(value(picture(low.x, high.y)), value(picture(high.x, high.y)), share.x), share.y);
}

[[nodiscard]] inline float grey_of(vec3 colour) {
  return 0.3f * colour.r + 0.59f * colour.g + 0.11f * colour.b;
}

/// Red, green and blue from 0 to 255.
template <class Pixel>
[[nodiscard]] vec3 bilinear_colour(ImageView<const Pixel> picture, vec2 at) {
  return bilinear_of(picture, at, [](Pixel pixel) { return vec3(pixel.r, pixel.g, pixel.b); });
}

}  // namespace oriel
