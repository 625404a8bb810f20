#pragma once

#include <memory>
#include <span>

#include "render/renderer.hpp"
#include "scene/light.hpp"
#include "scene/posture.hpp"

namespace oriel {

namespace raster {
class LoadedModel;
}
/// A model on the GPU. It belongs to the Raster that loaded it.
using RasterModel = std::shared_ptr<raster::LoadedModel>;

struct PlacedModel {
  RasterModel model;  ///< Each may be placed once in a frame.
  Posture posture;
  mat4 world_from_model{1};
};

struct RasterOptions {
  bool antialias = true;  ///< Four samples a pixel.
  int tile_px = 4096;     ///< A frame with a longer side is drawn in tiles.
};

/// Draws triangle models. A frame depends only on the arguments of `draw`. One call at a time.
class Raster {
 public:
  Raster() = default;
  Raster(const Raster&) = delete;
  Raster& operator=(const Raster&) = delete;
  Raster(Raster&&) = delete;
  Raster& operator=(Raster&&) = delete;
  virtual ~Raster() = default;

  /// Images larger than the device takes are halved until they fit. Fails with Errc::too_large for a mesh
  /// that does not fit in one of its buffers.
  [[nodiscard]] virtual Result<RasterModel> load(std::shared_ptr<const Model3d> model) = 0;

  /// Fills `frame` with opaque sRGB. Meshes that blend are drawn from far to near by their centres, and in
  /// the order of their nodes where those are equally far.
  [[nodiscard]] virtual Result<> draw(std::span<const PlacedModel> scene, const Camera& camera,
                                      const Lighting& lighting, ImageView<Rgba8> frame) = 0;

  /// For a report.
  [[nodiscard]] virtual std::string device_name() const = 0;
};

/// A processor without a GPU takes a software Vulkan driver, or failing that any. With none at all it fails
/// with Errc::unavailable.
[[nodiscard]] Result<std::unique_ptr<Raster>> make_raster(const Processor& processor,
                                                          const RasterOptions& options = {});

}  // namespace oriel
