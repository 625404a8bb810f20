#include "prepare/debug_pictures.hpp"

#include <glm/common.hpp>

#include "prepare/sheet.hpp"

namespace oriel {
namespace {

template <class Shade>
Image<Rgba8> painted(Size size, const Shade& shade) {
  Image<Rgba8> picture(size);
  parallel_for(size.height, [&](int y) {
    for (int x = 0; x < size.width; ++x) picture(x, y) = to_texel(shade(Point(x, y)));
  });
  return picture;
}

float opacity(Rgba8 texel) { return static_cast<float>(texel.a) / 255; }

/// The first layer that is more there than not.
int visible_layer(const LayeredImage& scene, Point p) {
  int layer = 0;
  while (layer + 1 < scene.layer_count() && scene.colour_of(layer)(p.x, p.y).a < 128) ++layer;
  return layer;
}

}  // namespace

std::vector<NamedPicture> debug_pictures(const LayeredImage& scene) {
  const auto texel = [&](int layer, Point p) { return scene.colour_of(layer)(p.x, p.y); };
  const auto dimmed = [&](Point p) {
    return vec3(glm::dot(rgb(texel(visible_layer(scene, p), p)), vec3(0.15f)));
  };
  const auto nearness = [&](Point p) -> int { return scene.nearness_of(visible_layer(scene, p))(p.x, p.y); };
  const auto on_outline = [&](Point p) {
    return std::ranges::any_of(four_ways, [&](Point way) {
      const Point q = clamped(scene.size, p + way);
      return visible_layer(scene, p) < visible_layer(scene, q) &&
             nearness(p) - nearness(q) > slice_nearness / 4;
    });
  };

  std::vector<NamedPicture> pictures;
  const auto add = [&](const std::string& name, const auto& shade) {
    pictures.push_back({.name = name, .picture = painted(scene.size, shade)});
  };
  add("edges", [&](Point p) { return on_outline(p) ? vec3(255, 40, 40) : dimmed(p); });
  add("depth", [&](Point p) { return vec3(static_cast<float>(nearness(p)) * 255 / max_nearness); });
  add("matte", [&](Point p) { return vec3(texel(0, p).a); });
  for (int layer = 1; layer < scene.layer_count(); ++layer)
    add("hidden" + std::to_string(layer),
        [&](Point p) { return glm::mix(dimmed(p), rgb(texel(layer, p)), opacity(texel(layer, p))); });
  return pictures;
}

}  // namespace oriel
