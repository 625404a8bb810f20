#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "io/depth/depth_map.hpp"
#include "io/image/picture.hpp"

namespace oriel {

/// Depth that was found inside a photo's file, and has not been decoded yet.
struct EmbeddedDepth {
  std::string_view standard;               ///< Its name, for the user.
  std::function<Result<DepthMap>()> read;  ///< Turned as the photo is.
  std::optional<Picture> sharp_photo;      ///< To be used in place of a photo that the phone has blurred.
};

/// Gives nothing for a photo without depth, and fails for one that announces depth which cannot be found.
[[nodiscard]] Result<std::optional<EmbeddedDepth>> find_embedded_depth(const Picture& photo);

/// How much of each pixel shows a person, by the portrait matte and the hair matte that an iPhone leaves in
/// its photo. Empty if there is neither. The picture does well enough without them, so a damaged one is no
/// error.
[[nodiscard]] Image<std::uint8_t> read_people_matte(const Picture& photo);

}  // namespace oriel
