#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "oriel/image.hpp"

namespace oriel {

/// Which views a frame holds.
enum class Arrangement : std::uint8_t {
  single,
  side_by_side,
  half_side_by_side,
  over_under,
  half_over_under,
  cross_eye,
  anaglyph,
  colour_and_depth,
  half_colour_and_depth,
  quilt,
  spatial,  ///< Side by side in a frame, and two pictures in a .heic or .mpo file.
};

/// A grid of views for a Looking Glass display.
struct Quilt {
  std::string_view name{};
  Size grid{};
  std::optional<Size> tile{};
  std::optional<float> aspect{};  ///< Of a view as it is shown, which need not be its tile's.
};

struct LayoutOptions {
  Arrangement arrangement = Arrangement::single;
  Quilt quilt{};
  float stereo_depth = 1;             ///< A factor on the usual distance between the outermost eyes.
  std::optional<float> baseline_m{};  ///< That distance itself.

  std::optional<float> aspect{};  ///< Width over height of a view whose size is not given.
  bool contain = false;           ///< Shows the whole picture, on a ground, in place of a crop.
  std::optional<Rgba8> ground{};  ///< Default: the picture itself, enlarged and blurred.
};

}  // namespace oriel
