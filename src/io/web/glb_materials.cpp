#include <algorithm>
#include <glm/common.hpp>
#include <utility>

#include "core/parallel.hpp"
#include "io/image/encode.hpp"
#include "io/web/glb_document.hpp"

namespace oriel {
namespace {

WebImage format_for(const Image<Rgba8>& image, const GlbOptions& options) {
  if (options.webp) return WebImage::webp;
  // Small pictures are often palettes or pixel art, which JPEG would smear.
  const bool opaque = std::ranges::all_of(image.pixels(), [](Rgba8 texel) { return texel.a == 255; });
  return opaque && image.size().area() > 256 * 256 ? WebImage::jpeg : WebImage::png;
}

Result<> add_images(GlbDocument& document, const Model3d& model, const GlbOptions& options) {
  constexpr std::array types{"image/jpeg", "image/png", "image/webp"};
  std::vector<Result<std::string>> files(model.images.size());
  std::vector<WebImage> formats(files.size());
  parallel_for(static_cast<int>(files.size()), [&](int i) {
    formats[i] = options.lossless_images.contains(i) ? WebImage::png : format_for(model.images[i], options);
    files[i] = encode_image(model.images[i], formats[i], options.quality);
  });
  for (std::size_t i = 0; i < files.size(); ++i) {
    ORIEL_TRY(const std::string file, std::move(files[i]));
    document.add("images", {{"bufferView", document.add_view(std::span(file))},
                            {"mimeType", types.at(std::to_underlying(formats[i]))}});
  }
  return {};
}

/// Each use has a texture of its own, so that a player can slide one pupil and not the other.
GlbJson add_texture(GlbDocument& document, const TextureMap& map, bool webp) {
  constexpr std::array wraps{10497, 33071, 33648};
  constexpr int nearest = 9728;
  constexpr int linear = 9729;
  constexpr int trilinear = 9987;
  GlbJson texture{{"sampler", document.add("samplers", {{"wrapS", wraps.at(std::to_underlying(map.wrap_u))},
                                                        {"wrapT", wraps.at(std::to_underlying(map.wrap_v))},
                                                        {"magFilter", map.blocky ? nearest : linear},
                                                        {"minFilter", trilinear}})}};
  (webp ? texture["extensions"]["EXT_texture_webp"] : texture)["source"] = map.image;
  GlbJson use{{"index", document.add("textures", std::move(texture))}, {"texCoord", map.uv_set}};
  if (!webp) {
    use["extensions"]["KHR_texture_transform"] = {{"offset", json_numbers(map.offset)},
                                                  {"scale", json_numbers(map.scale)},
                                                  {"rotation", map.rotation_rad}};
  }
  document.extensions.insert(webp ? "EXT_texture_webp" : "KHR_texture_transform");
  return use;
}

GlbJson material_json(GlbDocument& document, const Material& material, bool webp) {
  const auto unit = [](auto value) { return glm::clamp(value, 0.0f, 1.0f); };
  constexpr std::array modes{"OPAQUE", "MASK", "BLEND", "BLEND"};
  // Glass becomes plain transparency, which spares a page from drawing the scene twice.
  const vec4 colour = material.colour * vec4(material.attenuation, 1 - 0.8f * material.transmission);
  GlbJson json{{"name", material.name},
               {"alphaMode", modes.at(std::to_underlying(material.alpha))},
               {"doubleSided", material.double_sided},
               {"emissiveFactor", json_numbers(unit(material.emission))},
               {"pbrMetallicRoughness",
                {{"baseColorFactor", json_numbers(unit(colour))},
                 {"metallicFactor", unit(material.metallic)},
                 {"roughnessFactor", unit(material.roughness)}}}};
  if (material.alpha == Alpha::mask) json["alphaCutoff"] = std::max(material.alpha_cutoff, 0.0f);
  if (material.alpha == Alpha::add) json["extras"]["oriel"]["additive"] = true;
  const auto extend = [&](const char* name, GlbJson settings) {
    json["extensions"][name] = std::move(settings);
    document.extensions.insert(name);
  };
  if (material.shading == Shading::unlit) extend("KHR_materials_unlit", GlbJson::object());
  if (material.sheen != vec3(0))
    extend("KHR_materials_sheen", {{"sheenColorFactor", json_numbers(material.sheen)},
                                   {"sheenRoughnessFactor", material.sheen_roughness}});
  if (material.clearcoat > 0)
    extend("KHR_materials_clearcoat", {{"clearcoatFactor", material.clearcoat},
                                       {"clearcoatRoughnessFactor", material.clearcoat_roughness}});

  constexpr std::array<const char*, map_slots> places{
      "/pbrMetallicRoughness/baseColorTexture", "/emissiveTexture",
      "/pbrMetallicRoughness/metallicRoughnessTexture", "/normalTexture", "/occlusionTexture"};
  for (int slot = 0; slot < map_slots; ++slot) {
    if (material.maps.at(slot).image < 0) continue;
    GlbJson& use = json[GlbJson::json_pointer(places.at(slot))] =
        add_texture(document, material.maps.at(slot), webp);
    if (slot == normal_map) use["scale"] = material.normal_scale;
    if (slot == occlusion_map) use["strength"] = unit(material.occlusion_strength);
  }
  return json;
}

}  // namespace

Result<> add_materials(GlbDocument& document, const Model3d& model, const GlbOptions& options) {
  ORIEL_CHECK(add_images(document, model, options));
  for (std::size_t i = 0; i < model.materials.size(); ++i) {
    GlbJson json = material_json(document, model.materials[i], options.webp);
    if (i < options.material_extras.size()) json["extras"] = options.material_extras[i];
    if (!model.materials[i].casts_shadow) json["extras"]["oriel"]["castsShadow"] = false;
    document.add("materials", std::move(json));
  }
  return {};
}

}  // namespace oriel
