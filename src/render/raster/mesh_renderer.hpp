#pragma once

#include <memory>
#include <span>

#include "render/context.hpp"
#include "scene/light.hpp"
#include "scene/posture.hpp"

namespace oriel {

namespace raster {
class LoadedModel;
}
/// A model on the GPU. It belongs to the MeshRenderer that loaded it.
using RasterModel = std::shared_ptr<raster::LoadedModel>;

struct PlacedModel {
  RasterModel model;  ///< Each may be placed once in a frame.
  Posture posture;
  mat4 world_from_model{1};
};

struct MeshRendererOptions {
  bool antialias = true;  ///< Four samples a pixel.
  int tile_px = 4096;     ///< A frame with a longer side is drawn in tiles.
};

/// Draws triangle models. A frame depends only on the arguments of `draw`. One call at a time.
class MeshRenderer {
 public:
  MeshRenderer() = default;
  MeshRenderer(const MeshRenderer&) = delete;
  MeshRenderer& operator=(const MeshRenderer&) = delete;
  MeshRenderer(MeshRenderer&&) = delete;
  MeshRenderer& operator=(MeshRenderer&&) = delete;
  virtual ~MeshRenderer() = default;

  /// Images larger than the device takes are halved until they fit. Fails with Errc::too_large for a mesh
  /// that does not fit in one of its buffers.
  [[nodiscard]] virtual Result<RasterModel> load(std::shared_ptr<const Model3d> model) = 0;

  /// Draws 8 bits of sRGB, with no background if the target has alpha. Depth is 1/z from the eye, or 0 where
  /// nothing solid is. Meshes that blend are drawn from far to near by their centres, and in the order of
  /// their nodes where those are equally far.
  [[nodiscard]] virtual Result<> draw(std::span<const PlacedModel> scene, const Camera& camera,
                                      const Lighting& lighting, const RenderTarget& target) = 0;

  /// About what that depth spans.
  [[nodiscard]] virtual InverseDepthRange depth_range(std::span<const PlacedModel> scene,
                                                      const Camera& camera) = 0;

  /// For a report.
  [[nodiscard]] virtual std::string device_name() const = 0;
};

/// A context without a GPU takes a software Vulkan driver, or failing that any. With none at all it fails
/// with Errc::unavailable.
[[nodiscard]] Result<std::unique_ptr<MeshRenderer>> make_mesh_renderer(
    const RenderContext& context, const MeshRendererOptions& options = {});

}  // namespace oriel
