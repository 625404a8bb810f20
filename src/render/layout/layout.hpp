#pragma once

#include <optional>

#include "render/context.hpp"
#include "view/camera.hpp"

// The steps that put views into a frame, in linear light. Each runs where its targets are, which must be one
// place: layout.cpp is the reference and the CPU's version, and layout.wgsl mirrors it. Depth goes along.

namespace oriel {

/// From 8 bits of sRGB to the colour space of `to`, and to straight alpha. `copy` calls it.
[[nodiscard]] Result<> convert_srgb(const RenderTarget& from, const RenderTarget& to);

/// Averages by area.
[[nodiscard]] Result<> resample(const RenderTarget& from, const RenderTarget& to);

/// The picture for red-cyan glasses, from the left eye above the right, by Eric Dubois's least-squares
/// matrices.
[[nodiscard]] Result<> mix_anaglyph(const RenderTarget& eyes, const RenderTarget& to);

/// A mean of the left eye and the right below it.
[[nodiscard]] Result<> cross_fade(const RenderTarget& eyes, float right_share, const RenderTarget& to);

/// Depth as grey, from black at the range's farthest to white at its nearest.
[[nodiscard]] Result<> show_depth(const RenderTarget& from, InverseDepthRange range, const RenderTarget& to);

/// Paints all of `canvas` but `picture`, in one colour or else with the picture enlarged, blurred and dimmed.
[[nodiscard]] Result<> fill_ground(const RenderContext& context, const RenderTarget& canvas, Rect picture,
                                   std::optional<Rgba8> colour);

}  // namespace oriel
