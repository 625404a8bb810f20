#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "pipeline/render_job.hpp"
#include "render/effects/film.hpp"
#include "view/layout.hpp"

// What lies between a render job's input and its output file.

namespace oriel {

/// `phase` runs from 0 to 1 over the clip, and on past it.
using DrawPhase = std::function<Result<>(double phase, ImageView<Rgba8> frame)>;

/// Frames that are each one view with no effects, which a GPU can turn into video by itself.
struct PlainViews {
  std::shared_ptr<Renderer> renderer;
  std::function<View(double phase)> view_at;
};

struct Take {
  Size frame;
  double duration_s = 0;
  bool moves = false;
  /// The slow part, which is left until the output is known to be writable. Call it once.
  std::function<Result<DrawPhase>()> prepare;
  std::optional<EyeLayout> sphere;          ///< Set if each eye's part of the frame is a whole sphere.
  std::shared_ptr<const PlainViews> plain;  ///< Null if the frames are not such. `prepare` fills it in.
};

inline constexpr double default_duration_s = 5;

/// The motion that was asked for. Without one a clip sways, unless its eye is fixed or has keyframes.
[[nodiscard]] std::optional<MotionOptions> motion_of(const RenderJob& job);

/// The length that was given, or else that of the path or the keyframes.
[[nodiscard]] std::optional<double> asked_duration_s(const RenderJob& job);

/// Whether any frame has an effect that needs depth.
[[nodiscard]] bool has_depth_effects(const RenderJob& job);

/// The views that the job wants of a source whose own size is `natural`, within the limits on output.
[[nodiscard]] Result<Layout> layout_of(const RenderJob& job, Size natural);

/// Draws whole frames, given how to draw one view. See `DrawTile` for the target's size.
[[nodiscard]] DrawPhase composed(
    const Layout& layout,
    std::function<Result<>(double phase, const Tile& tile, ImageView<Rgba8> target)> draw);

/// Draws whole frames with the effects that need no depth, given how to draw one view without them.
[[nodiscard]] DrawPhase filmed(
    const RenderJob& job, const Layout& layout, double duration_s, Film film,
    std::function<Result<>(double phase, float side, ImageView<Rgba8> picture)> draw);

/// Fails with Errc::too_large past the limits on output.
[[nodiscard]] Result<> check_frame(Size frame, const Path& output);

/// Reads the photo's depth, and makes sure that the output will not replace either.
[[nodiscard]] Result<Source> open_photo_of(const RenderJob& job, const Monitor& monitor);

/// If the job asks for them. `clip.mp4` gets `clip.edges.png` and so on.
[[nodiscard]] Result<> write_debug_pictures(const RenderJob& job, const LayeredImage& scene,
                                            const Monitor& monitor);

/// Writes the moment that the job names.
[[nodiscard]] Result<> render_still(const RenderJob& job, const Take& take, const Monitor& monitor);

// The job and the monitor must outlive the take.

[[nodiscard]] bool shows_panorama(const RenderJob& job);

/// Whichever of those below suits the job.
[[nodiscard]] Result<Take> take_of(const RenderJob& job, const Monitor& monitor);
/// A photo, from a camera that moves about the place where it was taken.
[[nodiscard]] Result<Take> camera_take(const RenderJob& job, const Monitor& monitor);
/// A panorama, from within.
[[nodiscard]] Result<Take> panorama_take(const RenderJob& job, const Monitor& monitor);
/// A photo, a panorama or a model, through the glass.
[[nodiscard]] Result<Take> window_take(const RenderJob& job, const Monitor& monitor);

}  // namespace oriel
