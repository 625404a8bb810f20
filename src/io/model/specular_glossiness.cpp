// KHR_materials_pbrSpecularGlossiness, turned into the metallic-roughness material that reflects the same.

#include "core/parallel.hpp"
#include "io/model/gltf.hpp"
#include "scene/colour.hpp"

namespace oriel::model_io {
namespace {

constexpr float dielectric_specular = 0.04f;

float perceived_brightness(vec3 colour) {
  return std::sqrt(glm::dot(colour * colour, vec3(0.299f, 0.587f, 0.114f)));
}

struct MetallicColour {
  vec3 colour;
  float metallic;
};

/// Solves specular = mix(0.04, colour, m) and diffuse (1 - specular) = colour 0.96 (1 - m), in brightness.
MetallicColour metallic_colour(vec3 diffuse, vec3 specular) {
  constexpr float tiny = 1e-4f;
  constexpr float f0 = dielectric_specular;
  specular = glm::clamp(specular, 0.0f, 1.0f);
  const vec3 matte =
      glm::clamp(diffuse, 0.0f, 1.0f) * (1 - std::max({specular.r, specular.g, specular.b})) / (1 - f0);
  const float shine = perceived_brightness(specular);
  const float b = perceived_brightness(matte) + shine - 2 * f0;
  const float m =
      shine <= f0 ? 0 : std::clamp((std::sqrt(b * b + 4 * f0 * (shine - f0)) - b) / (2 * f0), 0.0f, 1.0f);
  const vec3 colour =
      glm::mix(matte / std::max(1 - m, tiny), (specular - f0 * (1 - m)) / std::max(m, tiny), m * m);
  return {glm::clamp(colour, 0.0f, 1.0f), m};
}

}  // namespace

Result<> convert_specular_glossiness(Material& material, vec4 factors, const TextureMap& map,
                                     ModelFolder& folder) {
  TextureMap& diffuse_map = material.maps[colour_map];
  const bool is_plain = map.image < 0 && perceived_brightness(vec3(factors)) <= 1.01f * dielectric_specular;
  if (map.image < 0 && (diffuse_map.image < 0 || is_plain)) {
    const auto [colour, metallic] = metallic_colour(vec3(material.colour), vec3(factors));
    material.colour = vec4(colour, material.colour.a);
    material.metallic = metallic;
    material.roughness = 1 - factors.a;
    return {};
  }

  // Each texel has a solution of its own. The two maps are taken to lie on the mesh in the same way.
  const Image<Rgba8> white({1, 1}, {255, 255, 255, 255});
  const Image<Rgba8>& diffuse = diffuse_map.image < 0 ? white : folder.image(diffuse_map.image);
  const Image<Rgba8>& specular = map.image < 0 ? white : folder.image(map.image);
  const Size size =
      std::max(diffuse.size(), specular.size(), [](Size a, Size b) { return a.area() < b.area(); });
  std::array<float, 256> lights{};
  for (int level = 0; level < 256; ++level) lights[level] = linear_from_srgb(static_cast<float>(level) / 255);
  Image<Rgba8> colours(size);
  Image<Rgba8> metal_rough(size);
  parallel_for(size.height, [&](int y) {
    const auto byte = [](float share) {
      return static_cast<std::uint8_t>(std::lround(255 * std::clamp(share, 0.0f, 1.0f)));
    };
    for (int x = 0; x < size.width; ++x) {
      const auto texel = [&](const Image<Rgba8>& image) {
        const glm::ivec2 at((vec2(x, y) + 0.5f) / extent_of(size) * extent_of(image.size()));
        const Rgba8 found = image(at.x, at.y);
        return vec4(lights[found.r], lights[found.g], lights[found.b], static_cast<float>(found.a) / 255);
      };
      const vec4 matte = texel(diffuse) * vec4(vec3(material.colour), 1);
      const vec4 shine = texel(specular) * factors;
      const auto [colour, metallic] = metallic_colour(vec3(matte), vec3(shine));
      colours(x, y) = encoded_colour(colour, matte.a);
      metal_rough(x, y) = {0, byte(1 - shine.a), byte(metallic), 255};
    }
  });
  if (diffuse_map.image < 0) diffuse_map = map;
  material.maps[metal_rough_map] = diffuse_map;
  ORIEL_TRY(diffuse_map.image, folder.add_image(std::move(colours)));
  ORIEL_TRY(material.maps[metal_rough_map].image, folder.add_image(std::move(metal_rough)));
  material.colour = vec4(vec3(1), material.colour.a);
  material.metallic = material.roughness = 1;
  return {};
}

}  // namespace oriel::model_io
