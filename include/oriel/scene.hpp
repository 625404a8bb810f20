#pragma once

#include <memory>

#include "oriel/context.hpp"
#include "oriel/monitor.hpp"
#include "oriel/photo.hpp"
#include "oriel/scene_options.hpp"

namespace oriel {

/// A source that is ready for one move of the camera. One thread at a time may use it.
class ORIEL_API Scene {
 public:
  /// Of a whole frame, which may hold several views.
  [[nodiscard]] Size size() const;
  [[nodiscard]] double duration_s() const;
  /// Of its frames, as `SceneOptions::colour` and the source have settled it.
  [[nodiscard]] PixelFormat pixel_format() const;

  /// Fills `frame`, which has `size()`, as `pixel_format()` says. Times may come in any order, though a video
  /// is read again from its start to go back. Past the end a loop repeats, and a one-way move or a video
  /// stands still. `fps` counts only for motion blur.
  [[nodiscard]] Result<> render(double time_s, ImageView<Rgba8> frame, double fps = 30);
  /// The same, with the inverse depth of each pixel in 1/m. It counts from where a photo or a panorama was
  /// taken, and for a model from the eye.
  [[nodiscard]] Result<> render(double time_s, ImageView<Rgba8> frame, ImageView<float> inverse_depth,
                                double fps = 30);
  /// The same in 16 bits. The depth may be empty.
  [[nodiscard]] Result<> render(double time_s, ImageView<Rgba16> frame, ImageView<float> inverse_depth = {},
                                double fps = 30);
  /// How much of each pixel shows the subject, from 0 to 1. Fails unless the scene was prepared with
  /// `Passes::matte`.
  [[nodiscard]] Result<> render_matte(double time_s, ImageView<float> matte, double fps = 30);

  Scene(Scene&&) noexcept;
  Scene& operator=(Scene&&) noexcept;
  ~Scene();

  // For Oriel's own use.
  struct Impl;
  explicit Scene(std::unique_ptr<Impl> impl);
  [[nodiscard]] Impl& impl() const { return *impl_; }

 private:
  std::unique_ptr<Impl> impl_;
};

/// Does all that is slow, once. For a photo it finds the edges, and paints as much behind them as the move
/// uncovers. The scene does not need the source afterwards.
[[nodiscard]] ORIEL_API Result<Scene> prepare(const Source& source, const SceneOptions& options = {},
                                              const Monitor& monitor = {}, const Context& context = {});

}  // namespace oriel
