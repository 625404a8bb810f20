#include <assimp/material.h>
#include <assimp/scene.h>

#include <algorithm>
#include <cmath>

#include "io/model/assimp_scene.hpp"
#include "io/model/mtl.hpp"

namespace oriel::model_io {
namespace {

template <class Value>
Value property(const aiMaterial& material, const char* key, unsigned type, unsigned index, Value otherwise) {
  material.Get(key, type, index, otherwise);
  return otherwise;
}

Wrap wrap_of(aiTextureMapMode mode) {
  return mode == aiTextureMapMode_Wrap     ? Wrap::repeat
         : mode == aiTextureMapMode_Mirror ? Wrap::mirror
                                           : Wrap::clamp;
}

/// The first of these kinds of texture that the material has.
Result<TextureMap> import_map(const aiScene& scene, const aiMaterial& material,
                              std::initializer_list<aiTextureType> kinds, ModelFolder& folder) {
  for (const aiTextureType kind : kinds) {
    aiString path;
    unsigned uv_set = 0;
    std::array<aiTextureMapMode, 3> modes{};
    if (material.GetTexture(kind, 0, &path, nullptr, &uv_set, nullptr, nullptr, modes.data()) != AI_SUCCESS)
      continue;
    const MtlTexture named = read_marked_texture(path.C_Str());
    const aiTexture* inside = scene.GetEmbeddedTexture(path.C_Str());
    ORIEL_TRY(const int image, folder.image(named.file, [&]() -> Result<std::string> {
      // A height of 0 marks the bytes of a picture file.
      if (inside != nullptr && inside->mHeight == 0)
        return std::string(reinterpret_cast<const char*>(inside->pcData), inside->mWidth);
      return folder.read(folder.relocated(named.file));
    }));
    // FBX states these in the material, and MTL with the name.
    const auto transform = property(material, AI_MATKEY_UVTRANSFORM(kind, 0), aiUVTransform());
    const vec2 scale = named.scale * vec2(transform.mScaling.x, transform.mScaling.y);
    const vec2 offset = named.offset + vec2(transform.mTranslation.x, transform.mTranslation.y);
    return TextureMap{.image = image,
                      .uv_set = uv_set == 1 ? 1 : 0,
                      .wrap_u = named.clamp ? Wrap::clamp : wrap_of(modes[0]),
                      .wrap_v = named.clamp ? Wrap::clamp : wrap_of(modes[1]),
                      .scale = scale,
                      // These formats count v from the bottom.
                      .offset = {offset.x, 1 - scale.y - offset.y}};
  }
  return TextureMap{};
}

bool has_transparency(const Image<Rgba8>& image) {
  return std::ranges::any_of(image.pixels(), [](Rgba8 texel) { return texel.a < 128; });
}

/// A normal map is mostly blue, and a height map is grey. Exporters put both under "bump".
bool holds_normals(const Image<Rgba8>& image) {
  const auto blue = [](Rgba8 texel) { return texel.b > texel.r + 30 && texel.b > texel.g + 30; };
  return 2 * std::ranges::count_if(image.pixels(), blue) > image.size().area();
}

/// `colour`, or white, with the alpha that a separate picture gives: by its own alpha, or else its
/// brightness.
Image<Rgba8> with_opacity(const Image<Rgba8>* colour, const Image<Rgba8>& opacity) {
  Image<Rgba8> joined =
      colour != nullptr ? colour->clone() : Image<Rgba8>(opacity.size(), {255, 255, 255, 255});
  const bool by_alpha = has_transparency(opacity);
  const auto nearest = [](int place, int from, int to) {
    return static_cast<int>((place + 0.5) * to / from);
  };
  for (int y = 0; y < joined.height(); ++y) {
    for (int x = 0; x < joined.width(); ++x) {
      const Rgba8 texel =
          opacity(nearest(x, joined.width(), opacity.width()), nearest(y, joined.height(), opacity.height()));
      joined(x, y).a = by_alpha ? texel.a : texel.g;
    }
  }
  return joined;
}

}  // namespace

Result<Material> import_material(const aiScene& scene, const aiMaterial& from, ModelFolder& folder) {
  const auto colour = [&](const char* key, unsigned type, unsigned index, float otherwise) {
    const aiColor3D found = property(from, key, type, index, aiColor3D(otherwise));
    return vec3(found.r, found.g, found.b);
  };
  // Matches the width of Blinn's highlight for the exponent (Walter et al. 2007).
  const float roughness = std::pow(2 / (std::max(property(from, AI_MATKEY_SHININESS, 0.f), 0.f) + 2), 0.25f);
  // An exporter that leaves the opacity unset writes 0, and nobody exports a mesh to hide it.
  const float opacity = property(from, AI_MATKEY_OPACITY, 1.f);
  Material material{.name = from.GetName().C_Str(),
                    .colour = vec4(colour(AI_MATKEY_COLOR_DIFFUSE, 0.8f), opacity > 0 ? opacity : 1),
                    .metallic = property(from, AI_MATKEY_METALLIC_FACTOR, 0.f),
                    .roughness = roughness,
                    .emission = colour(AI_MATKEY_COLOR_EMISSIVE, 0),
                    // Neither format says which side is the outside with any care.
                    .double_sided = true};
  // assimp derives a roughness of its own from FBX's exponent, and that goes below 0.
  if (const float stated = property(from, AI_MATKEY_ROUGHNESS_FACTOR, 0.f); stated > 0)
    material.roughness = stated;

  auto& maps = material.maps;
  ORIEL_TRY(maps[colour_map],
            import_map(scene, from, {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE}, folder));
  ORIEL_TRY(maps[emission_map],
            import_map(scene, from, {aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE}, folder));
  ORIEL_TRY(maps[normal_map],
            import_map(scene, from,
                       {aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA, aiTextureType_HEIGHT}, folder));
  ORIEL_TRY(const TextureMap opacity_map, import_map(scene, from, {aiTextureType_OPACITY}, folder));

  // Here a texture takes the place of its colour, where in glTF the two multiply.
  if (maps[colour_map].image >= 0) material.colour = vec4(vec3(1), material.colour.a);
  if (maps[emission_map].image >= 0) material.emission = vec3(1);
  if (maps[normal_map].image >= 0 && !holds_normals(folder.image(maps[normal_map].image)))
    maps[normal_map] = {};
  if (opacity_map.image >= 0 && opacity_map.image != maps[colour_map].image) {
    const Image<Rgba8>* under = maps[colour_map].image >= 0 ? &folder.image(maps[colour_map].image) : nullptr;
    if (under == nullptr) maps[colour_map] = opacity_map;
    ORIEL_TRY(maps[colour_map].image, folder.add_image(with_opacity(under, folder.image(opacity_map.image))));
  }
  const bool cut_out = maps[colour_map].image >= 0 && has_transparency(folder.image(maps[colour_map].image));
  material.alpha = material.colour.a < 1 ? Alpha::blend : cut_out ? Alpha::mask : Alpha::opaque;
  return material;
}

}  // namespace oriel::model_io
