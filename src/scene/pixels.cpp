#include "scene/pixels.hpp"

#include <glm/vec3.hpp>

#include "core/parallel.hpp"

namespace oriel {
namespace {

/// Under this, a pixel's own colour is mostly the noise of having been divided by its alpha.
constexpr float faint_alpha = 1.0f / 16;

template <class To, class From, class Change>
Image<To> changed_pixels(ImageView<const From> picture, const Change& change) {
  Image<To> result(picture.size());
  parallel_for(picture.height(), [&](int y) {
    std::transform(picture.row(y), picture.row(y) + picture.width(), result.row(y), change);
  });
  return result;
}

/// The level above one of `size`, bled already.
template <class Read>
Image<glm::vec4> pulled(Size size, const Read& read) {
  Image<glm::vec4> half({(size.width + 1) / 2, (size.height + 1) / 2});
  parallel_for(half.height(), [&](int y) {
    for (int x = 0; x < half.width(); ++x) {
      glm::vec4 sum(0);
      for (int i = 0; i < 4; ++i)
        sum += read(std::min(2 * x + i % 2, size.width - 1), std::min(2 * y + i / 2, size.height - 1));
      half(x, y) = sum / std::max(sum.w, 1.0f);
    }
  });
  bleed(half);
  return half;
}

/// Bilinear, at a pixel of the level below.
glm::vec4 pushed(const Image<glm::vec4>& half, int x, int y) {
  const int beside = std::clamp(x / 2 + (x % 2 == 0 ? -1 : 1), 0, half.width() - 1);
  const int across = std::clamp(y / 2 + (y % 2 == 0 ? -1 : 1), 0, half.height() - 1);
  return glm::mix(glm::mix(half(x / 2, y / 2), half(beside, y / 2), 0.25f),
                  glm::mix(half(x / 2, across), half(beside, across), 0.25f), 0.25f);
}

}  // namespace

Image<Rgba16> widened(ImageView<const Rgba8> picture) {
  return changed_pixels<Rgba16>(picture, [](Rgba8 pixel) { return widened(pixel); });
}

Image<Rgba8> narrowed(ImageView<const Rgba16> picture) {
  return changed_pixels<Rgba8>(picture, [](Rgba16 pixel) { return narrowed(pixel); });
}

void bleed(Image<glm::vec4>& weighted) {
  if (weighted.size().area() == 1) {
    if (weighted[0].w > 0) weighted[0] /= weighted[0].w;
    return;
  }
  const Image<glm::vec4> half = pulled(weighted.size(), [&](int x, int y) { return weighted(x, y); });
  parallel_for(weighted.height(), [&](int y) {
    for (int x = 0; x < weighted.width(); ++x) weighted(x, y) += (1 - weighted(x, y).w) * pushed(half, x, y);
  });
}

void bleed(ImageView<Rgba16> picture) {
  const Image<glm::vec4> half = pulled(picture.size(), [&](int x, int y) {
    const glm::vec4 levels = levels_of(picture(x, y));
    return glm::vec4(glm::vec3(levels), 1) * levels.a;
  });
  parallel_for(picture.height(), [&](int y) {
    for (int x = 0; x < picture.width(); ++x) {
      const glm::vec4 own = levels_of(picture(x, y));
      if (own.a >= faint_alpha) continue;
      const glm::vec3 colour = glm::mix(glm::vec3(pushed(half, x, y)), glm::vec3(own), own.a / faint_alpha);
      picture(x, y) = pixel_of<Rgba16>({colour, own.a});
    }
  });
}

}  // namespace oriel
