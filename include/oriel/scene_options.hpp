#pragma once

#include <optional>
#include <string>

#include "oriel/colour.hpp"
#include "oriel/drawing.hpp"
#include "oriel/effects.hpp"
#include "oriel/gaze.hpp"
#include "oriel/layout.hpp"
#include "oriel/motion.hpp"
#include "oriel/overlay.hpp"

namespace oriel {

/// The glass on which keyframes were saved. It gives way to a frame of another shape.
struct SavedGlass {
  std::optional<Vec2> screen_m{};
  std::optional<Vec2> crop_at{};
};

/// Any of these sets the source behind the screen's glass, where a model always stands. The eye then counts
/// from the screen's centre.
struct WindowOptions {
  std::optional<Vec2> screen_m{};             ///< Default: a monitor in the frame's shape.
  std::optional<float> viewing_distance_m{};  ///< Where the eye rests. Default: 0.55.
  std::optional<float> strength{};  ///< 1 is true scale. Default: a move of 15 cm slides 6% of the width.
  std::optional<EyePath> trace{};   ///< In place of an eye and a motion.
  std::optional<SavedGlass> saved{};
};

struct PanoramaOptions {
  Projection view = Projection::perspective;
  std::optional<float> fov_deg{};  ///< Horizontal. Default: 90 on the frame's long side.
  /// To the right, over a clip. Default: a glance to each side, unless another movement was asked for.
  std::optional<float> sweep_deg{};
  bool mono = false;  ///< Otherwise the whole sphere of a stereo panorama keeps both eyes.
};

enum class Placement : std::uint8_t {
  fit,    ///< Scaled into a lit box whose opening is the glass.
  bust,   ///< The same for the head and shoulders of a character.
  as_is,  ///< The model's coordinates are metres in the screen's frame, and nothing is added.
};

struct ModelOptions {
  Placement place = Placement::fit;   ///< builtin:box and builtin:void place themselves.
  std::optional<Rgba8> background{};  ///< The colour of the box, or without one of all that is empty.
  std::string animation{};            ///< A name, a number from 1, or "none". Default: the first.
  float turn_deg = 0;                 ///< About the upright, towards the viewer's right.
  float pitch_deg = 0;                ///< Before that, it turns to face upwards.
  float roll_deg = 0;                 ///< And before that clockwise, as the viewer sees it.
  float scale = 1;                    ///< A factor on the size that `place` gives.
  Vec3 offset_m{};                    ///< From where `place` puts it: right, up and towards the viewer.
  std::optional<bool> box{};  ///< Whether the box is drawn. Default: unless the model is placed as it is.
  bool own_lights = false;    ///< The lights in its file take the place of the studio's.
  bool lowers_arms = true;    ///< Of a character in a T-pose.
};

/// Each is the option of `oriel render` that has its name. Whatever is left unset is chosen from the source.
/// One that cannot apply gets a warning, or is refused.
struct SceneOptions {
  /// Of one view. Default: the source's, and for a clip at most 1920 long and even.
  std::optional<Size> size{};
  std::optional<Motion> motion{};      ///< Default: sway, unless there is an `eye_m` or there are `keys`.
  float intensity = 1;                 ///< Up to 10.
  std::optional<double> duration_s{};  ///< Default: that of the video, the keys or the trace, or about 5.
  /// From where the photo was taken. Alone, one exact viewpoint; with `motion`, its centre.
  std::optional<Vec3> eye_m{};
  std::optional<Look> look{};
  std::optional<float> focus_m{};  ///< The distance that stays still. May be infinite.
  std::optional<float> zoom{};     ///< 1 is no crop. Default: the least that hides the borders.
  Effects effects{};
  Method method = Method::layers;
  Fill fill = Fill::patches;
  Backend backend = Backend::automatic;

  MotionStyle style{};
  KeyCurves keys{};  ///< What they set takes the place of these options, and `motion` goes round it.
  // In shares of the photo, from its top left corner. Default: the subject.
  std::optional<Vec2> focus_at{};
  std::optional<Vec2> crop_at{};
  LayoutOptions layout{};
  WindowOptions window{};
  PanoramaOptions panorama{};
  ModelOptions model{};
  GazeOptions gaze{};
  bool show_holes = false;

  /// Whether only the frame at `time_s` is wanted. Default: if that is set, or `eye_m` alone places the
  /// camera.
  std::optional<bool> still{};
  std::optional<double> time_s{};  ///< Makes a still show this moment of the clip.

  std::vector<Overlay> overlays{};
  ColourOptions colour{};
  Passes passes{};
};

}  // namespace oriel
