#include "core/formatted.hpp"
#include "io/model/gltf.hpp"

namespace oriel::model_io {
namespace {

Wrap gltf_wrap(const Json& sampler, const char* key) {
  constexpr int clamp_to_edge = 33071;
  constexpr int mirrored_repeat = 33648;
  const int code = whole(sampler, key, 0);
  return code == clamp_to_edge ? Wrap::clamp : code == mirrored_repeat ? Wrap::mirror : Wrap::repeat;
}

Result<int> read_gltf_image(const Gltf& gltf, const Json& texture, ModelFolder& folder) {
  const Json* owner = &texture;
  for (const char* name : {"EXT_texture_avif", "EXT_texture_webp"})
    if (!owner->contains("source")) owner = &extension(texture, name);
  if (!owner->contains("source")) {
    if (!extension(texture, "KHR_texture_basisu").empty())
      folder.warn(folder.model_name() +
                  ": is drawn without its KTX2 textures; export it with PNG, JPEG or WebP ones");
    return -1;
  }
  const Json& image = item_in(gltf, "images", (*owner)["source"]);
  const std::string uri = image.value("uri", "");
  const bool inside = uri.empty() || uri.starts_with("data:");
  return folder.image(inside ? formatted("image {}", whole((*owner)["source"])) : uri,
                      [&]() -> Result<std::string> {
                        if (uri.empty())
                          return gltf.views[place_in(gltf, "bufferViews", image.at("bufferView"))];
                        return read_uri(uri, folder);
                      });
}

Result<TextureMap> read_gltf_map(const Gltf& gltf, const Json& use, ModelFolder& folder) {
  if (use.empty()) return TextureMap{};
  const Json& texture = item_in(gltf, "textures", use.at("index"));
  const Json& sampler = texture.contains("sampler") ? item_in(gltf, "samplers", texture["sampler"])
                                                    : member(texture, "sampler");
  const Json& transform = extension(use, "KHR_texture_transform");
  const int uv_set = whole(transform, "texCoord", whole(use, "texCoord", 0));
  if (uv_set > 1) {
    folder.warn(folder.model_name() + ": textures on a third set of coordinates are left out");
    return TextureMap{};
  }
  constexpr int nearest = 9728;
  ORIEL_TRY(const int image, read_gltf_image(gltf, texture, folder));
  return TextureMap{.image = image,
                    .uv_set = uv_set,
                    .wrap_u = gltf_wrap(sampler, "wrapS"),
                    .wrap_v = gltf_wrap(sampler, "wrapT"),
                    .blocky = whole(sampler, "magFilter", 0) == nearest,
                    .scale = reals(transform, "scale", vec2(1)),
                    .rotation_rad = real(transform, "rotation", 0),
                    .offset = reals(transform, "offset", vec2(0))};
}

/// Sheen, varnish and glass, by their factors.
void read_gltf_layers(const Json& from, Material& material, ModelFolder& folder) {
  const auto share = [](const Json& owner, const char* key) {
    return std::clamp(real(owner, key, 0), 0.0f, 1.0f);
  };
  const Json& cloth = extension(from, "KHR_materials_sheen");
  const Json& varnish = extension(from, "KHR_materials_clearcoat");
  const Json& glass = extension(from, "KHR_materials_transmission");
  const Json& inside = extension(from, "KHR_materials_volume");
  for (const Json* layer : {&cloth, &varnish, &glass, &inside})
    for (const auto& item : layer->items())
      if (item.key().ends_with("Texture"))
        folder.warn(formatted("{}: is drawn without the map {}", folder.model_name(), item.key()));

  material.sheen = glm::clamp(reals(cloth, "sheenColorFactor", vec3(0)), 0.0f, 1.0f);
  material.sheen_roughness = share(cloth, "sheenRoughnessFactor");
  material.clearcoat = share(varnish, "clearcoatFactor");
  material.clearcoat_roughness = share(varnish, "clearcoatRoughnessFactor");
  // Without its map, all of a thing that has some glass in it would be glass.
  material.transmission = glass.contains("transmissionTexture") ? 0 : share(glass, "transmissionFactor");
  if (material.transmission == 0) return;
  if (material.alpha == Alpha::opaque) material.colour.a = 1;
  material.alpha = Alpha::blend;
  material.casts_shadow = material.transmission < 0.5f;
  if (const float distance = real(inside, "attenuationDistance", 0); distance > 0)
    material.attenuation = glm::pow(glm::clamp(reals(inside, "attenuationColor", vec3(1)), 0.0f, 1.0f),
                                    vec3(std::max(real(inside, "thicknessFactor", 0), 0.0f) / distance));
}

Result<Material> read_gltf_material(const Gltf& gltf, const Json& from, ModelFolder& folder) {
  const Json& pbr = member(from, "pbrMetallicRoughness");
  const std::string alpha = from.value("alphaMode", "OPAQUE");
  const bool unlit = member(from, "extensions").contains("KHR_materials_unlit");
  Material material{
      .name = from.value("name", ""),
      .shading = unlit ? Shading::unlit : Shading::lit,
      .colour = reals(pbr, "baseColorFactor", vec4(1)),
      .metallic = real(pbr, "metallicFactor", 1),
      .roughness = real(pbr, "roughnessFactor", 1),
      .emission = reals(from, "emissiveFactor", vec3(0)) *
                  real(extension(from, "KHR_materials_emissive_strength"), "emissiveStrength", 1),
      .normal_scale = real(member(from, "normalTexture"), "scale", 1),
      .occlusion_strength = real(member(from, "occlusionTexture"), "strength", 1),
      .alpha = alpha == "BLEND"  ? Alpha::blend
               : alpha == "MASK" ? Alpha::mask
                                 : Alpha::opaque,
      .alpha_cutoff = real(from, "alphaCutoff", 0.5f),
      .double_sided = from.value("doubleSided", false)};
  std::array<const Json*, map_slots> uses{&member(pbr, "baseColorTexture"), &member(from, "emissiveTexture"),
                                          &member(pbr, "metallicRoughnessTexture"),
                                          &member(from, "normalTexture"), &member(from, "occlusionTexture")};

  const Json& older = extension(from, "KHR_materials_pbrSpecularGlossiness");
  const bool is_older = !older.empty() && !unlit;
  if (is_older || (!older.empty() && pbr.empty())) {
    material.colour = reals(older, "diffuseFactor", vec4(1));
    uses[colour_map] = &member(older, "diffuseTexture");
    uses[metal_rough_map] = &member(older, "specularGlossinessTexture");
  }
  for (int slot = 0; slot < (unlit ? colour_map + 1 : map_slots); ++slot) {
    ORIEL_TRY(material.maps[slot], read_gltf_map(gltf, *uses[slot], folder));
  }
  // The factors that go with a lost map would make it all metal.
  const bool lost_map = !uses[metal_rough_map]->empty() && material.maps[metal_rough_map].image < 0;
  if (lost_map) {
    material.metallic = 0;
    material.roughness = 0.6f;
  } else if (is_older) {
    const vec4 factors(reals(older, "specularFactor", vec3(1)), real(older, "glossinessFactor", 1));
    ORIEL_CHECK(convert_specular_glossiness(material, factors,
                                            std::exchange(material.maps[metal_rough_map], {}), folder));
  }
  if (!unlit) read_gltf_layers(from, material, folder);
  // The factor of a lost emission map would make all of the surface glow.
  if (!uses[emission_map]->empty() && material.maps[emission_map].image < 0) material.emission = vec3(0);
  return material;
}

}  // namespace

Result<std::vector<Material>> read_materials(const Gltf& gltf, ModelFolder& folder) {
  std::vector<Material> materials;
  for (const Json& material : list(gltf.json, "materials")) {
    ORIEL_TRY(materials.emplace_back(), read_gltf_material(gltf, material, folder));
  }
  return materials;
}

}  // namespace oriel::model_io
