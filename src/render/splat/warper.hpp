#pragma once

#include <cstddef>
#include <memory>

#include "render/renderer.hpp"
#include "scene/panorama.hpp"

namespace oriel {

namespace gpu {
class SplatPass;
}
struct SplatView;

/// Draws a picture that has had no preparation, by `splat`, `shift` or `search`; `layers` counts as `splat`.
/// The picture can be replaced for each frame. One call at a time.
class Warper {
 public:
  /// Every device can bind the default `band_bytes`. The GPU draws larger frames in bands.
  Warper(Processor processor, const RenderOptions& options, std::size_t band_bytes = std::size_t{128} << 20);
  Warper(const Warper&) = delete;
  Warper& operator=(const Warper&) = delete;
  Warper(Warper&&) = delete;
  Warper& operator=(Warper&&) = delete;
  ~Warper();

  /// Copies one eye's panorama. Nothing is filtered down, so give it about the frame's pixels per degree.
  /// Fails with Errc::too_large, or as the GPU does; Backend::automatic then carries on with the CPU.
  [[nodiscard]] Result<> load(const Panorama& panorama);
  /// Borrows the first layer of a photo's scene until the next `load`. Load it again after changing it.
  [[nodiscard]] Result<> load(const LayeredImage& photo);

  /// Requires a panorama. Fills `frame` with opaque pixels.
  [[nodiscard]] Result<> render(const SphereView& view, ImageView<Rgba8> frame);
  /// Requires a photo.
  [[nodiscard]] Result<> render(const SceneView& view, ImageView<Rgba8> frame);

 private:
  Result<> use(const LayeredImage& scene, bool wraps);
  Result<> draw(const SplatView& view, ImageView<Rgba8> frame);

  Processor processor_;
  RenderOptions options_;
  std::size_t band_bytes_;
  LayeredImage sphere_;
  SpherePart part_;
  const LayeredImage* scene_ = nullptr;
  Image<Nearness> z_buffer_;
  std::unique_ptr<gpu::SplatPass> pass_;
};

/// A photo's Warper behind the usual interface.
class SplatRenderer final : public Renderer {
 public:
  SplatRenderer(const LayeredImage& scene, const Processor& processor, const RenderOptions& options)
      : Renderer(scene, processor.device), warper_(processor, options) {}

  /// Call it before the first frame, and whenever the scene has changed.
  [[nodiscard]] Result<> load() { return warper_.load(scene()); }

 private:
  Result<> draw(const SceneView& view, ImageView<Rgba8> frame) override {
    return warper_.render(view, frame);
  }

  Warper warper_;
};

}  // namespace oriel
