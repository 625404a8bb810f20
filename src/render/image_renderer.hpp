#pragma once

#include <memory>

#include "render/context.hpp"
#include "render/method.hpp"
#include "scene/layered_image.hpp"
#include "scene/panorama.hpp"

namespace oriel {

namespace gpu {
class SceneTextures;
}
struct SplatView;

/// Draws a picture with depth from a new viewpoint: a photo, a frame of a video or a panorama. A frame
/// depends only on the picture and the view. Pixels are opaque unless it is see-through, and what lies
/// outside the picture is black. Depth is the picture's own, as LayeredImage::depth measures it. One call at
/// a time.
class ImageRenderer {
 public:
  /// The GPU draws a frame in bands of at most `band_px`. Every device can bind the default, with depth.
  explicit ImageRenderer(RenderContext context, const RenderOptions& options = {}, int band_px = 15'000'000)
      : context_(std::move(context)), options_(options), band_px_(band_px) {}

  /// Borrows the scene until the next `load`; load it again after changing it. For a scene that was only
  /// flattened, `layers` counts as `splat`. Fails with Errc::too_large past the GPU's limits, or as the GPU
  /// does; Backend::automatic then carries on with the CPU.
  [[nodiscard]] Result<> load(const LayeredImage& scene) { return load(scene, /*wraps=*/false); }
  /// Copies one eye's panorama. Nothing is filtered down, so give it about the frame's pixels per degree.
  [[nodiscard]] Result<> load(const Panorama& panorama);

  /// Fails with Errc::bad_option if the eye has passed the focus plane or the whole scene.
  [[nodiscard]] Result<> draw(const View& view, const RenderTarget& target);
  /// Requires a panorama.
  [[nodiscard]] Result<> draw(const Camera& view, const RenderTarget& target);

 private:
  Result<> load(const LayeredImage& scene, bool wraps);
  Result<> splat(const SplatView& view, const RenderTarget& target);
  [[nodiscard]] Size band_of(const RenderTarget& target) const;

  RenderContext context_;
  RenderOptions options_;
  int band_px_;
  const LayeredImage* scene_ = nullptr;
  std::unique_ptr<LayeredImage> sphere_;
  SpherePart part_;
  std::shared_ptr<gpu::SceneTextures> textures_;  ///< Null if it draws on the CPU.
};

}  // namespace oriel
