#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include "oriel/image.hpp"
#include "oriel/result.hpp"
#include "render/effects/film.hpp"
#include "render/method.hpp"
#include "scene/layered_image.hpp"
#include "view/camera.hpp"

namespace oriel {

namespace gpu {
class Device;
}
struct SceneView;

/// Draws one scene, which must outlive it. A frame depends only on the scene and the view.
class Renderer {
 public:
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;
  Renderer(Renderer&&) = delete;
  Renderer& operator=(Renderer&&) = delete;
  virtual ~Renderer() = default;

  /// Fills `frame` with opaque pixels; what lies outside the scene is black. One call at a time.
  /// Fails with Errc::bad_option if the eye has passed the focus plane or the whole scene.
  [[nodiscard]] Result<> render(const View& view, ImageView<Rgba8> frame);

  /// The same with effects. Those that need depth require Method::layers.
  [[nodiscard]] Result<> render(const Exposure& exposure, ImageView<Rgba8> frame);

  /// The nearness that the view shows, as grey from black for the scene's farthest point to white for its
  /// nearest. Requires Method::layers.
  [[nodiscard]] Result<> render_depth(const View& view, ImageView<Rgba8> frame);

 protected:
  /// Effects are worked on `device`, if there is one.
  explicit Renderer(const LayeredImage& scene, std::shared_ptr<gpu::Device> device = nullptr)
      : scene_(&scene), film_(std::move(device)) {}
  [[nodiscard]] const LayeredImage& scene() const { return *scene_; }

 private:
  virtual Result<> draw(const SceneView& view, ImageView<Rgba8> frame) = 0;
  Result<> draw_view(const View& view, bool nearness_as_alpha, ImageView<Rgba8> frame);

  const LayeredImage* scene_;
  Film film_;
};

/// Where renderers run. Opening a GPU is slow, so one of these serves any number of scenes.
struct Processor {
  Backend backend = Backend::cpu;
  std::shared_ptr<gpu::Device> device;  ///< Null for the CPU.
};

/// Fails, with Errc::unavailable, only for Backend::gpu.
[[nodiscard]] Result<Processor> open_processor(Backend backend);

[[nodiscard]] Result<std::unique_ptr<Renderer>> make_renderer(const Processor& processor,
                                                              const LayeredImage& scene,
                                                              const RenderOptions& options = {});

}  // namespace oriel
