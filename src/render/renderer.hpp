#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <utility>

#include "core/yuv420.hpp"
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

/// The planes are lent for the length of the call.
using UseYuv = std::function<Result<>(int index, const Yuv420Frame& frame)>;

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

  /// Whether `stream_yuv` takes such frames. On the CPU it would gain nothing.
  [[nodiscard]] virtual bool streams_yuv(Size /*frame*/) const { return false; }

  /// Draws `count` frames as video and hands them over in order. Views are asked for a few frames ahead.
  [[nodiscard]] Result<> stream_yuv(Size frame, int count, const std::function<View(int index)>& view_at,
                                    const UseYuv& use);

 protected:
  using SceneViewAt = std::function<Result<SceneView>(int index)>;

  /// Effects are worked on `device`, if there is one.
  explicit Renderer(const LayeredImage& scene, std::shared_ptr<gpu::Device> device = nullptr)
      : scene_(&scene), film_(std::move(device)) {}
  [[nodiscard]] const LayeredImage& scene() const { return *scene_; }

 private:
  virtual Result<> draw(const SceneView& view, ImageView<Rgba8> frame) = 0;
  virtual Result<> stream(Size frame, int count, const SceneViewAt& view_at, const UseYuv& use);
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
