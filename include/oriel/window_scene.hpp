#pragma once

#include <memory>
#include <optional>

#include "oriel/drawing.hpp"
#include "oriel/monitor.hpp"
#include "oriel/motion.hpp"
#include "oriel/photo.hpp"

namespace oriel {

/// Each is the option of `oriel view` that has its name. Whatever is left unset is chosen from the photo.
struct WindowSceneOptions {
  Size size{.width = 1920, .height = 1080};  ///< The largest frame that must be sharp.
  float screen_width_m = 0.53f;              ///< Of the glass that a frame covers. Its pixels are square.
  float viewing_distance_m = 0.55f;          ///< From here, before its centre, the photo covers the glass.
  std::optional<float> strength{};  ///< 1 is true scale. Default: a move of 15 cm slides 6% of the width.
  std::optional<float> focus_m{};   ///< The distance that lies on the glass.
  std::optional<float> zoom{};
  Method method = Method::layers;
  Fill fill = Fill::patches;
  Backend backend = Backend::automatic;
};

/// A photo behind the screen's glass, ready for a viewer who may go anywhere. One thread at a time may use
/// it.
class ORIEL_API WindowScene {
 public:
  /// Fills `frame`, of any size, with opaque pixels. `eye_m` counts from the screen's centre, with +x to the
  /// viewer's right and z > 0, as `EyeTracker` gives it. Far from its rest, the view eases to a stop.
  [[nodiscard]] Result<> render(Vec3 eye_m, ImageView<Rgba8> frame);

  WindowScene(WindowScene&&) noexcept;
  WindowScene& operator=(WindowScene&&) noexcept;
  ~WindowScene();

  // For Oriel's own use.
  struct Impl;
  explicit WindowScene(std::unique_ptr<Impl> impl);

 private:
  std::unique_ptr<Impl> impl_;
};

/// As `prepare`, for a window.
[[nodiscard]] ORIEL_API Result<WindowScene> prepare_window(const Photo& photo,
                                                           const WindowSceneOptions& options = {},
                                                           const Monitor& monitor = {});

}  // namespace oriel
