#pragma once

#include <optional>

#include "prepare/sheet.hpp"

// Foreground estimation: taking a pixel apart into the colours of the two surfaces that it shows.

namespace oriel {

/// What samples of the far surface say of a texel, in levels.
struct Ground {
  std::uint8_t grain;  ///< How much they differ from their like.
  std::uint8_t stray;  ///< How much of the near surface may be in it, too faint to have alpha.
};

/// A texel near an outline, which may show some of both surfaces.
struct MatteTexel {
  Point at;
  float near;  ///< The two surfaces' disparities.
  float far;
  Rgba8 seen;        ///< The photo's colour.
  Rgba8 foreground;  ///< A guess at the near surface's own colour, with its share of the texel as alpha.
  Ground ground;
};

/// The far surface's colour, where the texel tells it better than a fill from the surroundings could.
[[nodiscard]] std::optional<Rgba8> visible_background(const MatteTexel& texel);

/// Moves the guesses in `front` and `behind` so that they composite to the photo, each as far as it is in
/// doubt. Plain ground thus stays plain. Raises alpha where no likely colour could do that otherwise.
void unmix(const MatteTexel& texel, Rgba8& front, Rgba8& behind);

}  // namespace oriel
