#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/path.hpp"
#include "oriel/image.hpp"
#include "oriel/layout.hpp"
#include "oriel/result.hpp"
#include "view/camera.hpp"

// Which views make up one output frame, and where each goes. It knows nothing of what they show.

namespace oriel {

/// Between the eyes of a stereo picture that does not say.
inline constexpr float usual_baseline_m = 0.063f;

[[nodiscard]] constexpr bool shows_depth(Arrangement arrangement) {
  return arrangement == Arrangement::colour_and_depth || arrangement == Arrangement::half_colour_and_depth;
}

[[nodiscard]] std::span<const Quilt> quilt_presets();

/// How far apart a rig's outermost eyes are.
struct RigWidth {
  float parallax = 0;  ///< What near moves against far between them, in frame widths.
  float metres = 0;    ///< Where it is not 0, this counts instead.
};

/// For a photo, whose scale is seldom known.
[[nodiscard]] RigWidth rig_for_photo(const LayoutOptions& options);
/// For a viewer at `distance_m` from a screen: a pair of human eyes, or a display's cone of views.
[[nodiscard]] float rig_for_viewer_m(const LayoutOptions& options, float distance_m);

/// The view from `right_m` to the camera's right, with the same axis and the same focus plane. So points move
/// only along rows, which turning the eyes inwards would spoil.
[[nodiscard]] View beside(View view, float right_m);

struct Tile {
  Rect area;
  float side = 0;  ///< From -0.5 for the leftmost eye to 0.5 for the rightmost.
  bool depth = false;
};

struct Layout {
  Size frame;    ///< Of the output.
  Size view;     ///< One view, in square pixels, before it is squeezed into its tile.
  Size picture;  ///< What the camera sees: all of `view`, unless the picture is contained in it.
  std::vector<Tile> tiles;
  bool anaglyph = false;  ///< The two tiles lie on each other.
  std::optional<Rgba8> ground;
};

/// Any arrangement but a quilt, for views that fill their tiles.
[[nodiscard]] Layout pair_layout(Arrangement arrangement, Size view);

/// `size` is that of one view, and `natural` the source's own. Fails with Errc::bad_option if a quilt has no
/// shape.
[[nodiscard]] Result<Layout> plan_layout(const LayoutOptions& options, std::optional<Size> size, Size natural,
                                         bool video);

/// `output` with the ending that tells Looking Glass software a quilt's grid and shape, in place of any that
/// it has. Other outputs keep their names.
[[nodiscard]] Path with_quilt_tag(const Path& output, const LayoutOptions& options, std::optional<Size> size);

}  // namespace oriel
