#pragma once

#include <optional>

#include "core/image.hpp"
#include "core/monitor.hpp"
#include "core/path.hpp"
#include "core/result.hpp"

namespace oriel {

struct SourceOptions {
  std::optional<Path> depth;
  std::optional<float> fov_deg;
};

/// A photo and its depth. The colour stays on disk until the output's size says how much of it is needed.
struct Source {
  Size size;          ///< Of the upright photo.
  float fov_deg = 0;  ///< Horizontal.
  Image<float>
      inverse_depth;  ///< In 1/m, finite and never negative. Any size: it is stretched over the photo.
};

[[nodiscard]] Result<Source> open_source(const Path& photo, const SourceOptions& options,
                                         const Monitor& monitor);

/// The part `crop` of the upright photo after it is filtered down to `scaled`, as opaque sRGB.
/// `scaled` is at most `source.size`; where they are equal the pixels are not resampled.
[[nodiscard]] Result<Image<Rgba8>> read_colour(const Source& source, Size scaled, Rect crop);

}  // namespace oriel
