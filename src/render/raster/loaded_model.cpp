#include "render/raster/loaded_model.hpp"

#include <bit>
#include <utility>

namespace oriel::raster {
namespace {

Texels texels_of(const Material& material, int slot) {
  if (slot == colour_map && material.alpha != Alpha::opaque) return Texels::premultiplied;
  return slot == colour_map || slot == emission_map ? Texels::colour : Texels::data;
}

WGPUAddressMode address_mode(Wrap wrap) {
  if (wrap == Wrap::clamp) return WGPUAddressMode_ClampToEdge;
  return wrap == Wrap::mirror ? WGPUAddressMode_MirrorRepeat : WGPUAddressMode_Repeat;
}

Surface upload_mipmaps(const gpu::Device& device, ImageView<const Rgba8> image, Texels texels) {
  Image<Rgba8> held;
  const auto take = [&](Image<Rgba8> next) { image = (held = std::move(next)).view(); };
  const auto longer_side = [&] {
    return static_cast<std::uint32_t>(std::max(image.width(), image.height()));
  };
  if (texels == Texels::premultiplied) take(premultiplied(image));
  while (longer_side() > device.limits().maxTextureDimension2D) take(next_mipmap(image, texels));

  const int levels = std::bit_width(longer_side());
  Surface surface =
      create_surface(device, image.size(),
                     texels == Texels::data ? WGPUTextureFormat_RGBA8Unorm : WGPUTextureFormat_RGBA8UnormSrgb,
                     WGPUTextureUsage_TextureBinding | WGPUTextureUsage_CopyDst, {.mipmaps = levels});
  for (int level = 0; level < levels; ++level) {
    if (level > 0) take(next_mipmap(image, texels));
    write_surface(device, surface, image, level);
  }
  return surface;
}

glm::mat3x4 map_transform(TextureMap map, const TextureShift& shift) {
  const vec2 offset = std::exchange(map.offset, vec2(0)) + shift.offset;
  map.scale += shift.scale;
  const glm::mat2 rows = glm::transpose(glm::mat2(map.transformed({1, 0}), map.transformed({0, 1})));
  const auto row = [&](int i) { return map.uv_set == 0 ? vec4(rows[i], 0, 0) : vec4(0, 0, rows[i]); };
  return {row(0), row(1), vec4(offset, 0, 0)};
}

PartUniforms uniforms_of(const Material& material, const TextureShift& shift, const mat4& world_from_mesh) {
  PartUniforms uniforms{.world_from_mesh = world_from_mesh,
                        .normal_from_mesh = glm::mat3x4(normal_transform(world_from_mesh)),
                        .colour = material.colour,
                        .emission = material.emission,
                        .alpha_cutoff = material.alpha == Alpha::mask ? material.alpha_cutoff : 0.5f,
                        .metallic = material.metallic,
                        .roughness = material.roughness,
                        .normal_scale = material.normal_scale,
                        .occlusion_strength = material.occlusion_strength,
                        .grid_cells = material.grid_cells,
                        .clearcoat = {material.clearcoat, material.clearcoat_roughness},
                        .sheen = material.sheen,
                        .sheen_roughness = material.sheen_roughness,
                        .attenuation = material.attenuation,
                        .transmission = material.transmission};
  for (int slot = 0; slot < map_slots; ++slot)
    uniforms.maps[slot] = map_transform(material.maps[slot], shift);
  return uniforms;
}

bool mirrors(const mat4& transform) { return glm::determinant(glm::dmat3(mat3(transform))) < 0; }

}  // namespace

Result<std::shared_ptr<LoadedModel>> LoadedModel::create(std::shared_ptr<gpu::Device> device,
                                                         const Pipelines& pipelines,
                                                         std::shared_ptr<const Model3d> model) {
  for (const Mesh& mesh : model->meshes)
    if (std::max(mesh.positions.size() * sizeof(VertexAttributes), mesh.indices.size() * 4) >
        device->limits().maxBufferSize)
      return fail(Errc::too_large,
                  "a mesh of {} vertices is more than the GPU ({}) holds; split or simplify it",
                  mesh.positions.size(), device->adapter().name);

  auto self = std::make_shared<LoadedModel>();
  self->device_ = std::move(device);
  self->model_ = std::move(model);
  const Model3d& source = *self->model_;
  for (int node = 0; node < std::ssize(source.nodes); ++node)
    for (const int mesh : source.nodes[node].meshes)
      if (!source.meshes[mesh].indices.empty()) self->parts_.push_back({.node = node, .mesh = mesh});
  self->uniforms_ =
      self->device_->create_buffer(std::max<std::size_t>(self->parts_.size(), 1) * sizeof(PartUniforms),
                                   WGPUBufferUsage_Uniform | WGPUBufferUsage_CopyDst);
  for (const Mesh& mesh : source.meshes) self->meshes_.push_back(self->upload(mesh));
  for (const Material& material : source.materials)
    self->materials_.push_back(self->bind(material, pipelines.part_layout()));
  // Submitting lets go of the staging memory.
  ORIEL_CHECK(self->device_->submit([](WGPUCommandEncoder) {}));
  return self;
}

template <class T>
void LoadedModel::upload(gpu::Buffer& buffer, const std::vector<T>& values, WGPUBufferUsage usage) const {
  if (values.empty()) return;
  if (!buffer) buffer = device_->create_buffer(values.size() * sizeof(T), usage | WGPUBufferUsage_CopyDst);
  wgpuQueueWriteBuffer(device_->queue(), buffer.get(), 0, values.data(), values.size() * sizeof(T));
}

void LoadedModel::upload(ShapeBuffers& shape, const std::vector<vec3>& positions,
                         const std::vector<vec3>& normals) const {
  upload(shape.positions, positions, WGPUBufferUsage_Vertex);
  upload(shape.normals, normals, WGPUBufferUsage_Vertex);
  shape.bounds = bounds_of(positions);
}

LoadedModel::MeshBuffers LoadedModel::upload(const Mesh& mesh) const {
  std::vector<VertexAttributes> attributes(mesh.positions.size());
  for (std::size_t set = 0; set < mesh.uvs.size(); ++set)
    for (std::size_t i = 0; i < mesh.uvs[set].size(); ++i) attributes[i].uvs[set] = mesh.uvs[set][i];
  for (std::size_t i = 0; i < mesh.colours.size(); ++i) attributes[i].colour = mesh.colours[i];
  MeshBuffers buffers;
  upload(buffers.attributes, attributes, WGPUBufferUsage_Vertex);
  upload(buffers.indices, mesh.indices, WGPUBufferUsage_Index);
  if (!deforms(mesh)) upload(buffers.shape, mesh.positions, mesh.normals);
  return buffers;
}

WGPUTextureView LoadedModel::texture(int image, Texels texels) {
  static constexpr Rgba8 unused{255, 255, 255, 255};
  Surface& surface = textures_[{image, image < 0 ? Texels::data : texels}];
  if (!surface.view)
    surface = upload_mipmaps(*device_, image < 0 ? ImageView(&unused, {1, 1}) : model_->images[image].view(),
                             texels);
  return surface.view.get();
}

WGPUSampler LoadedModel::sampler(const TextureMap& map, bool anisotropic) {
  gpu::Sampler& sampler = samplers_[{map.wrap_u, map.wrap_v, map.blocky, anisotropic}];
  const WGPUSamplerDescriptor descriptor{
      .addressModeU = address_mode(map.wrap_u),
      .addressModeV = address_mode(map.wrap_v),
      .addressModeW = WGPUAddressMode_ClampToEdge,
      .magFilter = map.blocky ? WGPUFilterMode_Nearest : WGPUFilterMode_Linear,
      .minFilter = WGPUFilterMode_Linear,
      .mipmapFilter = WGPUMipmapFilterMode_Linear,
      .lodMaxClamp = 32,
      .maxAnisotropy = static_cast<std::uint16_t>(anisotropic && !map.blocky ? 8 : 1)};
  if (!sampler) sampler.reset(wgpuDeviceCreateSampler(device_->get(), &descriptor));
  return sampler.get();
}

LoadedModel::Bindings LoadedModel::bind(const Material& material, WGPUBindGroupLayout layout) {
  // A software driver pays for each tap of an anisotropic filter in full.
  const bool anisotropic = !device_->adapter().software && material.shading != Shading::wall;
  std::vector<WGPUBindGroupEntry> entries{{.buffer = uniforms_.get(), .size = sizeof(PartUniforms)}};
  for (int slot = 0; slot < map_slots; ++slot) {
    entries.push_back({.textureView = texture(material.maps[slot].image, texels_of(material, slot))});
    entries.push_back({.sampler = sampler(material.maps[slot], anisotropic)});
  }
  Bindings bindings{.maps = create_bind_group(*device_, layout, entries)};
  if (material.shading != Shading::wall) return bindings;
  for (const auto& [writer, reader] :
       {std::pair(Pass::wall_light, Pass::wall_smoothing), std::pair(Pass::wall_smoothing, Pass::frame)}) {
    Surface& target = bindings.wall_targets[writer];
    target =
        create_surface(*device_, model_->images[material.maps[colour_map].image].size(), wall_light_format,
                       WGPUTextureUsage_TextureBinding | WGPUTextureUsage_RenderAttachment);
    entries[1 + 2 * colour_map].textureView = target.view.get();
    bindings.wall_sources[reader] = create_bind_group(*device_, layout, entries);
  }
  return bindings;
}

bool LoadedModel::set_posture(const Posture& posture, const mat4& world_from_model) {
  if (posture_ == posture && world_from_model_ == world_from_model) return false;
  bool relight = false;

  const std::vector<mat4> model_from_node = model_from_nodes(*model_, posture);
  std::vector<PartUniforms> uniforms;
  uniforms.reserve(parts_.size());
  for (Part& part : parts_) {
    const Mesh& mesh = model_->meshes[part.mesh];
    bool changed =
        !posture_ || posture_->texture_shifts[mesh.material] != posture.texture_shifts[mesh.material];
    if (deforms(mesh)) {
      std::vector<mat4> joints = joint_transforms(mesh, model_from_node);
      if (!part.shape.positions || joints != part.joints ||
          posture.morph_weights[part.node] != part.morph_weights) {
        part.joints = std::move(joints);
        part.morph_weights = posture.morph_weights[part.node];
        const Shape shape = deformed(mesh, part.morph_weights, part.joints);
        upload(part.shape, shape.positions, shape.normals);
        changed = true;
      }
    }
    const bool skinned = !mesh.skin.empty();
    const mat4 world_from_mesh = skinned ? world_from_model : world_from_model * model_from_node[part.node];
    changed |= std::exchange(part.world_from_mesh, world_from_mesh) != world_from_mesh;
    relight |= changed && (material_of(part).casts_shadow || material_of(part).shading == Shading::wall);
    part.mirrored = mirrors(world_from_mesh) != (skinned && mirrors(part.joints[mesh.joints[0][0]]));
    const BoundingBox& bounds = (deforms(mesh) ? part.shape : meshes_[part.mesh].shape).bounds;
    part.world_bounds = {};
    for (int i = 0; i < 8; ++i) part.world_bounds.add(world_from_mesh * vec4(bounds.corner(i), 1));
    uniforms.push_back(
        uniforms_of(material_of(part), posture.texture_shifts[mesh.material], world_from_mesh));
  }
  upload(uniforms_, uniforms, WGPUBufferUsage_Uniform);
  posture_ = posture;
  world_from_model_ = world_from_model;
  return relight;
}

WGPUTextureView LoadedModel::wall_target(const Part& part, Pass pass) const {
  return materials_[model_->meshes[part.mesh].material].wall_targets.at(pass).view.get();
}

void LoadedModel::encode(WGPURenderPassEncoder encoder, Pipelines& pipelines, Pass pass, const Part& part,
                         bool has_lamps) const {
  const Mesh& mesh = model_->meshes[part.mesh];
  const MeshBuffers& buffers = meshes_[part.mesh];
  const ShapeBuffers& shape = deforms(mesh) ? part.shape : buffers.shape;
  const Bindings& bindings = materials_[mesh.material];
  const auto offset = static_cast<std::uint32_t>((&part - parts_.data()) * sizeof(PartUniforms));
  const gpu::BindGroup& group =
      bindings.wall_sources.contains(pass) ? bindings.wall_sources.at(pass) : bindings.maps;

  wgpuRenderPassEncoderSetBindGroup(encoder, 1, group.get(), 1, &offset);
  // A flat mesh's normals are never used, so any buffer of their size will do.
  const std::array streams{shape.positions.get(), (shape.normals ? shape.normals : shape.positions).get(),
                           buffers.attributes.get()};
  for (std::uint32_t i = 0; i < streams.size(); ++i)
    wgpuRenderPassEncoderSetVertexBuffer(encoder, i, streams[i], 0, WGPU_WHOLE_SIZE);
  wgpuRenderPassEncoderSetIndexBuffer(encoder, buffers.indices.get(), WGPUIndexFormat_Uint32, 0,
                                      WGPU_WHOLE_SIZE);
  const auto draw = [&](const Variant& variant) {
    wgpuRenderPassEncoderSetPipeline(encoder, pipelines.get(variant));
    wgpuRenderPassEncoderDrawIndexed(encoder, static_cast<std::uint32_t>(mesh.indices.size()), 1, 0, 0, 0);
  };
  Variant variant = variant_of(pass, material_of(part), mesh, part.mirrored);
  variant.lamps = has_lamps && pass != Pass::shadow;
  draw(variant);
  if (std::exchange(variant.tints, false)) draw(variant);
}

}  // namespace oriel::raster
