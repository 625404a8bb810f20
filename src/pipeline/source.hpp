#pragma once

#include <optional>

#include "core/path.hpp"
#include "oriel/image.hpp"
#include "oriel/monitor.hpp"
#include "oriel/result.hpp"
#include "pipeline/source_options.hpp"

namespace oriel {

class Footage;

/// A photo and its depth. The colour stays on disk until the output's size says how much of it is needed.
struct Source {
  Size size;          ///< Of the upright photo.
  float fov_deg = 0;  ///< Horizontal.
  /// In 1/m, finite and never negative. Any size: it is stretched over the photo.
  Image<float> inverse_depth;
  Picture picture;
  std::optional<Path> depth_file;
  Footage* footage = nullptr;  ///< The video that it stands in for, if any.
};

/// Horizontal: from the options, or else from the photo's focal length, or else that of an ordinary lens.
[[nodiscard]] float field_of_view_deg(const Picture& picture, const SourceOptions& options);

/// Reads or estimates the depth, and notes where it came from.
[[nodiscard]] Result<Source> open_source(const Path& photo, const SourceOptions& options,
                                         const Monitor& monitor);

/// The same, for saving the depth: it lies over the file's own pixels, bars and a cylinder's rows included.
[[nodiscard]] Result<Source> open_stored_source(const Path& photo, const SourceOptions& options,
                                                const Monitor& monitor);

/// The part `crop` of the upright photo after it is filtered down to `scaled`, as opaque sRGB.
/// `scaled` is at most `source.size`; where they are equal the pixels are not resampled.
[[nodiscard]] Result<Image<Rgba8>> read_colour(const Source& source, Size scaled, Rect crop);

}  // namespace oriel
