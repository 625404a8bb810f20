#pragma once

#include "oriel/overlay.hpp"
#include "oriel/result.hpp"

namespace oriel {

/// An overlay's text in a font of `size_px`, cropped to its ink. It is white unless it has a colour. Fails if
/// it is not UTF-8, if the font is not installed, or if no font has one of its characters.
[[nodiscard]] Result<Image<Rgba8>> draw_text(const Overlay& overlay, float size_px);

}  // namespace oriel
