#pragma once

#include <functional>

#include "core/path.hpp"
#include "oriel/image.hpp"
#include "oriel/monitor.hpp"
#include "oriel/result.hpp"
#include "oriel/video_writer.hpp"
#include "render/renderer.hpp"
#include "view/layout.hpp"

namespace oriel {

/// How a player should split the frames. A cross-eyed pair and an anaglyph are looked at as they are.
[[nodiscard]] inline EyeLayout pair_of(const LayoutOptions& layout) {
  using enum Arrangement;
  if (layout.arrangement == side_by_side || layout.arrangement == half_side_by_side)
    return EyeLayout::side_by_side;
  return layout.arrangement == over_under || layout.arrangement == half_over_under ? EyeLayout::over_under
                                                                                   : EyeLayout::mono;
}

/// Draws frame `index` into `frame`. Calls come in order and never overlap.
using DrawFrame = std::function<Result<>(int index, ImageView<Rgba8> frame)>;

/// Draws, converts and encodes at the same time, in memory that does not grow with `frame_count`, and
/// finishes the file.
[[nodiscard]] Result<> write_clip(VideoWriter writer, int frame_count, const DrawFrame& draw,
                                  const Monitor& monitor);

/// The same with no RGB frame on the host. Requires `Renderer::streams_yuv` and `VideoWriter::takes_yuv`.
[[nodiscard]] Result<> stream_clip(VideoWriter writer, int frame_count, Renderer& renderer,
                                   const std::function<View(int index)>& view_at, const Monitor& monitor);

/// Draws the next frame and returns its time in seconds, or nothing at the end.
using DrawTimedFrame = std::function<Result<std::optional<double>>(ImageView<Rgba8> frame)>;

/// The same for frames that come with time stamps. `duration_s` serves only to show progress.
[[nodiscard]] Result<> write_timed_clip(VideoWriter writer, double duration_s, const DrawTimedFrame& draw,
                                        const Monitor& monitor);

}  // namespace oriel
