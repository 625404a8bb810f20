#pragma once

#include <memory>

#include "engine/frame_state.hpp"
#include "engine/overlays.hpp"
#include "oriel/monitor.hpp"
#include "render/compose.hpp"
#include "scene/layered_image.hpp"

namespace oriel {

/// How to read the depth that a drawable writes.
struct DepthScale {
  InverseDepthRange range;  ///< Fog and defocus span it.
  float focus = 0;          ///< What is sharp unless the effects say otherwise.
  float zero = 0;           ///< The inverse distance, in 1/m, that a drawn 0 stands for.
};

/// The place in a video that a drawable shows.
class Playhead {
 public:
  virtual ~Playhead() = default;
  /// Moves to the last frame that has begun by `time_s`.
  [[nodiscard]] virtual Result<> seek(double time_s, const Monitor& monitor) = 0;
  /// When the frame after the current one begins, if there is one.
  [[nodiscard]] virtual std::optional<double> next_frame_s() const = 0;
};

/// A keyframe, with the glass that it counts from if it has one.
struct SavedView {
  KeyValues values;
  std::optional<KeyedWindow> window;
};

/// The state of one view of a frame. `side` is that of a `Tile`, and `frames` a `shutter_offset`.
using StateAt = std::function<FrameState(float side, float frames)>;

/// A prepared source. It may be made on one thread and used on another, one call at a time.
class Drawable {
 public:
  virtual ~Drawable() = default;

  /// Fills `target`, of any size, with colour, and with depth if it has that. It is opaque unless the plan
  /// has alpha.
  [[nodiscard]] virtual Result<> draw(const FrameState& state, const RenderTarget& target) = 0;
  [[nodiscard]] virtual DepthScale depth_scale(const FrameState& state) const = 0;

  /// How many pictures motion blur takes. Without knowing how far things move, a fixed number for each frame.
  [[nodiscard]] virtual int count_shutter_samples(const StateAt& state_at, const Effects& effects,
                                                  Size frame) const;
  /// The camera in the space that drawn depth measures. In a window, that may be other than the viewer's.
  [[nodiscard]] virtual Result<Camera> camera_in_scene(const FrameState& state, Size /*frame*/) const {
    return state.camera;
  }
  /// A photo's layers, for looking into.
  [[nodiscard]] virtual const LayeredImage* layers() const { return nullptr; }

  // For the live window.
  /// The key that gives this frame again in a file.
  [[nodiscard]] virtual SavedView saved_view(const FrameState& state, Size frame) const;
  /// The `Viewer::focus` that brings what is seen at `share` of the frame to the glass, if anything can.
  [[nodiscard]] virtual std::optional<float> focus_at(const FrameState&, vec2 /*share*/) const { return {}; }
  /// The `Viewer::look` after the picture is dragged by `widths` of the frame, right and down.
  [[nodiscard]] virtual Look dragged(const FrameState& state, vec2 /*widths*/, Size /*frame*/) const {
    return state.viewer.look;
  }

  bool animated = false;               ///< Whether it changes with time alone. If not, frames are reused.
  std::optional<Size> sharpest_frame;  ///< A larger frame would show no more detail. Unset for geometry.
  std::unique_ptr<Playhead> playhead;  ///< Null unless it is a video.
  Overlays overlays;
};

/// Draws every view of one frame, with its effects, and lays them out in `frame`.
[[nodiscard]] Result<> draw_frame(const RenderContext& context, Drawable& drawable, const Layout& layout,
                                  Effects effects, const StateAt& state_at, const RenderTarget& frame,
                                  const Monitor& monitor = {}, FramePass pass = FramePass::colour);

}  // namespace oriel
