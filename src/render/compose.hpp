#pragma once

#include <functional>

#include "render/context.hpp"
#include "view/effects.hpp"
#include "view/layout.hpp"

namespace oriel {

/// What a frame shows. The last two are grey, and line up with the colour through the lens and the layout.
enum class FramePass : std::uint8_t { colour, depth, matte };

/// Draws one view over all of `target`, whose size may be any with about the shape of `Layout::picture`.
/// `side` is that of a `Tile`, and `frames` a `shutter_offset`.
using DrawView = std::function<Result<>(float side, float frames, const RenderTarget& target)>;

/// All that turns the views of one moment into a frame, whatever they show.
struct FrameSettings {
  Effects effects;
  int shutter_samples = 1;
  /// In the measure of the depth that is drawn. Fog, defocus and the greys of RGBD span it.
  InverseDepthRange depth;
  float inverse_focus = 0;  ///< What defocus leaves sharp, unless `effects.sharp_at_m` is set.
  bool wraps = false;       ///< A view is a whole sphere, whose left and right edges meet.
  FramePass pass = FramePass::colour;
  DrawView draw_bare;  ///< For a view with titles on it, which must not stain a blurred ground.
};

/// Draws each view of `layout`, applies the effects, and puts it in its place in `frame`, which has the
/// layout's size. With a GPU all of that happens there, and a `frame` on the host is read back once. A frame
/// that has depth gets that of the middle of the shutter.
[[nodiscard]] Result<> compose(const RenderContext& context, const Layout& layout,
                               const FrameSettings& settings, const DrawView& draw,
                               const RenderTarget& frame);

}  // namespace oriel
