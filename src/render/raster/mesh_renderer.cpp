#include "render/raster/mesh_renderer.hpp"

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>
#include <ranges>

#include "render/raster/attachments.hpp"
#include "render/raster/loaded_model.hpp"
#include "scene/colour.hpp"

namespace oriel {
namespace raster {
namespace {

struct DrawItem {
  const LoadedModel* model;
  const Part* part;

  [[nodiscard]] const Material& material() const { return model->material_of(*part); }
  [[nodiscard]] bool casts_shadow() const {
    return material().casts_shadow && material().shading != Shading::wall && material().alpha != Alpha::add;
  }
};

/// What is solid; then the walls, of which less is then shaded; then what blends, from far to near.
std::vector<DrawItem> drawing_order(std::span<const PlacedModel> scene, vec3 eye_m) {
  std::vector<DrawItem> order;
  for (const PlacedModel& placed : scene)
    for (const Part& part : placed.model->parts())
      order.push_back({.model = placed.model.get(), .part = &part});
  std::ranges::stable_sort(order, {}, [&](const DrawItem& drawn) {
    const Material& material = drawn.material();
    if (material.alpha == Alpha::blend || material.alpha == Alpha::add) {
      const float distance_m = glm::distance(drawn.part->world_bounds.centre(), eye_m);
      return std::pair(2, std::isnan(distance_m) ? 0 : -distance_m);
    }
    // The rest keep their order, or surfaces that coincide would flicker as the eye moves.
    return std::pair(material.shading == Shading::wall ? 1 : 0, 0.f);
  });
  return order;
}

bool casts_shadow(const Lamp& lamp, const Lighting& lighting) {
  return lamp.casts_shadow && lighting.key.colour == vec3(0);
}

/// Towards whichever light casts the shadows.
vec3 towards_key(const Lighting& lighting, std::span<const DrawItem> order) {
  vec3 towards = lighting.key.towards;
  for (const Lamp& lamp : std::span(lighting.lamps).first(lighting.lamp_count)) {
    if (!casts_shadow(lamp, lighting)) continue;
    BoundingBox bounds;
    for (const DrawItem& drawn : order)
      for (int i = 0; i < 8 && drawn.casts_shadow(); ++i) bounds.add(drawn.part->world_bounds.corner(i));
    towards = lamp.distant ? -lamp.axis : lamp.position - bounds.centre();
  }
  return glm::length(towards) > 0 ? glm::normalize(towards) : vec3(0, 0, 1);
}

std::array<LampUniforms, most_lamps> lamp_uniforms(const Lighting& lighting) {
  std::array<LampUniforms, most_lamps> uniforms{};
  std::ranges::transform(lighting.lamps, uniforms.begin(), [&](const Lamp& lamp) {
    return LampUniforms{.position = lamp.position,
                        .distant = lamp.distant ? 1.f : 0.f,
                        .axis = lamp.axis,
                        .casts_shadow = casts_shadow(lamp, lighting) ? 1.f : 0.f,
                        .colour = lamp.colour,
                        .inverse_range = lamp.inverse_range,
                        .cone = vec4(lamp.cone, 0, 0)};
  });
  return uniforms;
}

/// To a unit cube around all that casts a shadow: x and y are the shadow map's coordinates, and z grows
/// towards the light. The cube's rim is empty, so that whatever lies outside it is lit.
mat4 light_from_world(std::span<const DrawItem> order, vec3 towards) {
  const vec3 right =
      glm::normalize(glm::cross(std::abs(towards.y) < 0.99f ? vec3(0, 1, 0) : vec3(1, 0, 0), towards));
  const mat4 turn(glm::transpose(mat3(right, glm::cross(right, towards), towards)));
  BoundingBox bounds;
  for (const DrawItem& drawn : order)
    for (int i = 0; i < 8 && drawn.casts_shadow(); ++i)
      bounds.add(turn * vec4(drawn.part->world_bounds.corner(i), 1));
  if (bounds.empty()) return turn;
  const float side = 1.02f * std::max({bounds.size().x, bounds.size().y, bounds.size().z, 1e-9f});
  return glm::translate(glm::scale(glm::translate(mat4(1), vec3(0.5f)), vec3(1 / side)), -bounds.centre()) *
         turn;
}

class GpuMeshRenderer final : public MeshRenderer {
 public:
  GpuMeshRenderer(std::shared_ptr<gpu::Device> device, const MeshRendererOptions& options)
      : device_(std::move(device)),
        samples_(options.antialias ? 4 : 1),
        tile_px_(options.tile_px),
        pipelines_(*device_, samples_),
        uniforms_(
            device_->create_buffer(sizeof(FrameUniforms), WGPUBufferUsage_Uniform | WGPUBufferUsage_CopyDst)),
        shadow_map_(create_depth_map(shadow_map_px)),
        with_shadows_(bind_frame(shadow_map_)),
        without_shadows_(bind_frame(create_depth_map(1))) {}

  Result<RasterModel> load(std::shared_ptr<const Model3d> model) override {
    return LoadedModel::create(device_, pipelines_, std::move(model));
  }

  Result<> draw(std::span<const PlacedModel> scene, const Camera& camera, const Lighting& lighting,
                const RenderTarget& target) override {
    pose(scene);
    stale_ |= std::exchange(lighting_, lighting) != lighting;
    const std::vector<DrawItem> order = drawing_order(scene, camera.eye_m);
    const vec3 towards = towards_key(lighting, order);
    const bool see_through = target.format().alpha;
    FrameUniforms uniforms{.light_from_world = light_from_world(order, towards),
                           .eye = camera.eye_m,
                           .see_through = see_through ? 1.0f : 0.0f,
                           .towards_key = vec4(towards, 0),
                           .key = vec4(lighting.key.colour, 0),
                           .sky = vec4(lighting.sky, 0),
                           .ground = lighting.ground,
                           .lamp_count = lighting.lamp_count,
                           .lamps = lamp_uniforms(lighting)};

    const Size size = tile_size(target.size(), tile_px_);
    if (attachments_.size != size) attachments_ = create_attachments(*device_, size, frame_format, samples_);
    const bool keeps_depth = target.format().depth;
    const vec4 background = see_through ? vec4(0) : vec4(linear_colour(lighting.background), 1);
    // The depth buffer holds the near plane's distance over z.
    const mat4 clip = clip_from_world(camera, target.size());
    const float near_m = clip[3].z;
    return draw_on_gpu(device_, target, size,
                       [&](const RenderTarget& part, Rect area) -> Result<> {
                         uniforms.clip_from_world =
                             tile_from_frame({area.x, area.y, size.width, size.height}, target.size()) * clip;
                         wgpuQueueWriteBuffer(device_->queue(), uniforms_.get(), 0, &uniforms,
                                              sizeof uniforms);
                         ORIEL_CHECK(device_->submit([&](WGPUCommandEncoder encoder) {
                           if (std::exchange(stale_, false)) encode_light(encoder, order);
                           encode_tile(encoder, order, background, keeps_depth);
                         }));
                         if (keeps_depth) ORIEL_CHECK(copy_depth(attachments_.depth, 1 / near_m, part));
                         return copy_colour(attachments_.pixels, part);
                       },
                       {.alpha = see_through, .premultiplied = see_through});
  }

  InverseDepthRange depth_range(std::span<const PlacedModel> scene, const Camera& camera) override {
    // A part's box may reach past the eye, so nothing counts as nearer than half way to the glass.
    const float least_m = glm::length(camera.eye_m) / 2;
    const vec3 ahead = -world_from_view(camera.look)[2];
    pose(scene);
    InverseDepthRange range{.farthest = 1 / least_m};
    for (const DrawItem& drawn : drawing_order(scene, camera.eye_m)) {
      for (int i = 0; i < 8; ++i) {
        const float w =
            1 / std::max(least_m, glm::dot(drawn.part->world_bounds.corner(i) - camera.eye_m, ahead));
        range = {.farthest = std::min(range.farthest, w), .nearest = std::max(range.nearest, w)};
      }
    }
    return range.span() >= 0 ? range : InverseDepthRange{};
  }

  [[nodiscard]] std::string device_name() const override { return device_->adapter().name; }

 private:
  [[nodiscard]] Surface create_depth_map(int side_px) const {
    return create_surface(*device_, {side_px, side_px}, depth_format,
                          WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_TextureBinding);
  }

  [[nodiscard]] gpu::BindGroup bind_frame(const Surface& shadow_map) const {
    const WGPUSamplerDescriptor descriptor{.magFilter = WGPUFilterMode_Linear,
                                           .minFilter = WGPUFilterMode_Linear,
                                           .compare = WGPUCompareFunction_GreaterEqual,
                                           .maxAnisotropy = 1};
    const gpu::Sampler sampler(wgpuDeviceCreateSampler(device_->get(), &descriptor));
    std::array<WGPUBindGroupEntry, 3> entries{{{.buffer = uniforms_.get(), .size = sizeof(FrameUniforms)},
                                               {.textureView = shadow_map.view.get()},
                                               {.sampler = sampler.get()}}};
    return create_bind_group(*device_, pipelines_.frame_layout(), entries);
  }

  void pose(std::span<const PlacedModel> scene) {
    stale_ |= scene.size() != shown_.size();
    shown_.resize(scene.size());
    for (std::size_t i = 0; i < scene.size(); ++i) {
      stale_ |= scene[i].model->set_posture(scene[i].posture, scene[i].world_from_model);
      stale_ |= shown_[i].lock() != scene[i].model;
      shown_[i] = scene[i].model;
    }
  }

  void encode_pass(WGPUCommandEncoder encoder, Pass pass, std::span<const DrawItem> parts,
                   const WGPURenderPassColorAttachment* colour,
                   const WGPURenderPassDepthStencilAttachment* depth) {
    const WGPURenderPassDescriptor descriptor{.colorAttachmentCount = colour != nullptr ? 1U : 0U,
                                              .colorAttachments = colour,
                                              .depthStencilAttachment = depth};
    const gpu::RenderPass recording(wgpuCommandEncoderBeginRenderPass(encoder, &descriptor));
    const gpu::BindGroup& group = pass == Pass::shadow ? without_shadows_ : with_shadows_;
    wgpuRenderPassEncoderSetBindGroup(recording.get(), 0, group.get(), 0, nullptr);
    for (const DrawItem& drawn : parts)
      if (pass != Pass::shadow || drawn.casts_shadow())
        drawn.model->encode(recording.get(), pipelines_, pass, *drawn.part, lighting_.lamp_count > 0);
    wgpuRenderPassEncoderEnd(recording.get());
  }

  void encode_light(WGPUCommandEncoder encoder, std::span<const DrawItem> order) {
    if (std::ranges::all_of(order,
                            [](const DrawItem& drawn) { return drawn.material().shading == Shading::unlit; }))
      return;
    const auto depth = depth_attachment(shadow_map_, WGPUStoreOp_Store);
    encode_pass(encoder, Pass::shadow, order, nullptr, &depth);
    for (const Pass pass : {Pass::wall_light, Pass::wall_smoothing}) {
      for (const DrawItem& drawn : order) {
        if (drawn.material().shading != Shading::wall) continue;
        const auto colour = colour_attachment(drawn.model->wall_target(*drawn.part, pass));
        encode_pass(encoder, pass, {&drawn, 1}, &colour, nullptr);
      }
    }
  }

  void encode_tile(WGPUCommandEncoder encoder, std::span<const DrawItem> order, vec4 background,
                   bool keeps_depth) {
    auto colour = colour_attachment(attachments_.pixels.view.get(), background);
    if (samples_ > 1) {
      colour.resolveTarget = std::exchange(colour.view, attachments_.samples.view.get());
      colour.storeOp = WGPUStoreOp_Discard;
    }
    const auto depth =
        depth_attachment(attachments_.depth, keeps_depth ? WGPUStoreOp_Store : WGPUStoreOp_Discard);
    encode_pass(encoder, Pass::frame, order, &colour, &depth);
  }

  std::shared_ptr<gpu::Device> device_;
  int samples_;
  int tile_px_;
  Pipelines pipelines_;
  gpu::Buffer uniforms_;
  Surface shadow_map_;
  gpu::BindGroup with_shadows_;
  gpu::BindGroup without_shadows_;  ///< For drawing the shadow map, which cannot then be bound.
  Attachments attachments_;
  /// What the shadow map and the walls' light were drawn for.
  Lighting lighting_;
  std::vector<std::weak_ptr<LoadedModel>> shown_;
  bool stale_ = true;  ///< Whether they must be drawn again, which a move of the eye alone never needs.
};

}  // namespace
}  // namespace raster

Result<std::unique_ptr<MeshRenderer>> make_mesh_renderer(const RenderContext& context,
                                                         const MeshRendererOptions& options) {
  std::shared_ptr<gpu::Device> device = context.device;
  if (!device) {
    ORIEL_TRY(device, gpu::Device::open_software());
  }
  auto made = std::make_unique<raster::GpuMeshRenderer>(device, options);
  ORIEL_CHECK(device->status());
  return made;
}

}  // namespace oriel
