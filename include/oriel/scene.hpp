#pragma once

#include <memory>
#include <optional>

#include "oriel/drawing.hpp"
#include "oriel/effects.hpp"
#include "oriel/monitor.hpp"
#include "oriel/motion.hpp"
#include "oriel/photo.hpp"

namespace oriel {

/// Each is the option of `oriel render` that has its name. Whatever is left unset is chosen from the photo.
struct SceneOptions {
  /// The photo covers it. Default: the photo's, and with a motion at most 1920 long and even.
  std::optional<Size> size{};
  std::optional<Motion> motion{};  ///< Default: sway, unless there is an `eye_m`.
  float intensity = 1;             ///< Up to 10.
  double duration_s = 5;
  /// From where the photo was taken. Alone, one exact viewpoint; with `motion`, its centre.
  std::optional<Vec3> eye_m{};
  std::optional<Look> look{};
  std::optional<float> focus_m{};  ///< The distance that stays still. May be infinite.
  std::optional<float> zoom{};     ///< 1 is no crop. Default: the least that hides the borders.
  Effects effects{};
  Method method = Method::layers;
  Fill fill = Fill::patches;
  Backend backend = Backend::automatic;
};

/// A photo that is ready for one move of the camera. One thread at a time may use it.
class ORIEL_API Scene {
 public:
  [[nodiscard]] Size size() const;
  [[nodiscard]] double duration_s() const;

  /// Fills `frame`, which has `size()`, with opaque pixels. Times may come in any order. Past the end a loop
  /// repeats and a one-way move stands still. `fps` counts only for motion blur.
  [[nodiscard]] Result<> render(double time_s, ImageView<Rgba8> frame, double fps = 30);

  Scene(Scene&&) noexcept;
  Scene& operator=(Scene&&) noexcept;
  ~Scene();

  // For Oriel's own use.
  struct Impl;
  explicit Scene(std::unique_ptr<Impl> impl);
  [[nodiscard]] Impl& impl() { return *impl_; }

 private:
  std::unique_ptr<Impl> impl_;
};

/// Does all that is slow, once: finds the edges, and paints as much behind them as the move uncovers.
/// The scene does not need the photo afterwards.
[[nodiscard]] ORIEL_API Result<Scene> prepare(const Photo& photo, const SceneOptions& options = {},
                                              const Monitor& monitor = {});

}  // namespace oriel
