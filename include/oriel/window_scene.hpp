#pragma once

#include "oriel/scene.hpp"

namespace oriel {

/// Each is the option of `oriel view` that has its name. Whatever is left unset is chosen from the source.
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
  SceneOptions scene{};  ///< All else, such as effects, layout and gaze. The members above take its place.
};

/// A source behind the screen's glass, ready for a viewer who may go anywhere. One thread at a time may use
/// it.
class ORIEL_API WindowScene {
 public:
  /// Of the frame that was prepared for, which may hold several views.
  [[nodiscard]] Size size() const { return scene_.size(); }

  /// Fills `frame`, of any size, with opaque pixels. `eye_m` counts from the screen's centre, with +x to the
  /// viewer's right and z > 0, as `EyeTracker` gives it. Far from its rest, a picture eases to a stop.
  /// `time_s` is that of a video, an animation or a blink. `inverse_depth`, unless empty, is filled as by
  /// `Scene::render`.
  [[nodiscard]] Result<> render(Vec3 eye_m, ImageView<Rgba8> frame, double time_s = 0,
                                ImageView<float> inverse_depth = {});

  // For Oriel's own use.
  explicit WindowScene(Scene scene) : scene_(std::move(scene)) {}

 private:
  Scene scene_;
};

/// As `prepare`, for a window.
[[nodiscard]] ORIEL_API Result<WindowScene> prepare_window(const Source& source,
                                                           const WindowSceneOptions& options = {},
                                                           const Monitor& monitor = {},
                                                           const Context& context = {});

}  // namespace oriel
