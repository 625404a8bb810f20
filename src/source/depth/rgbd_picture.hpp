#pragma once

#include <memory>

#include "prepare/stereo/alignment.hpp"
#include "source/depth/depth_choice.hpp"
#include "source/photo/repairs.hpp"

namespace oriel {

/// The second eye of a pair whose depth was measured.
struct RightEye {
  Picture picture;
  EyeAlignment alignment;
  Image<float> inverse_depth;  ///< As in `PairDepth`.
  float baseline_m = 0;
};

/// A photo or a panorama, and its depth. The colour stays on disk until the output's size says how much of it
/// is needed.
struct RgbdPicture {
  Size size;          ///< Of the upright photo.
  float fov_deg = 0;  ///< Horizontal.
  /// In 1/m, finite and never negative. Any size: it is stretched over the photo.
  Image<float> inverse_depth;
  Picture picture;
  Cutouts cutouts;
  std::shared_ptr<const RightEye> right_eye{};
};

/// Horizontal: from the options, or else from the photo's focal length, or else that of an ordinary lens.
[[nodiscard]] float field_of_view_deg(const Picture& picture, const LoadOptions& options);

/// Reads or estimates the depth, and notes where it came from.
[[nodiscard]] Result<RgbdPicture> read_rgbd(const Path& photo, const LoadOptions& options,
                                            const Context& context, const Monitor& monitor);

/// The same, for saving the depth: it lies over the file's own pixels, bars and a cylinder's rows included.
[[nodiscard]] Result<RgbdPicture> read_stored_rgbd(const Path& photo, const LoadOptions& options,
                                                   const Context& context, const Monitor& monitor);

}  // namespace oriel
