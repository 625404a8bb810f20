#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/path.hpp"
#include "io/depth/depth_map.hpp"
#include "oriel/result.hpp"

namespace oriel {

/// Whether the main picture of a HEIC or AVIF has a depth image. Gain maps and mattes do not count.
[[nodiscard]] bool has_heif_depth(const Path& file);

[[nodiscard]] Result<DepthMap> read_heif_depth(const Path& file);

/// The main picture's auxiliary images whose type is `wanted`, turned as it is. A damaged one is left out.
[[nodiscard]] std::vector<DepthMap> read_heif_auxiliaries(
    const Path& file, const std::function<bool(std::string_view type)>& wanted);

/// A gain map of ISO 21496-1, as a `tmap` item gives it.
struct HeifToneMap {
  std::string metadata;
  Image<Rgba8> levels;  ///< Turned as the main picture is.
};

/// The one that starts from the main picture, if there is a sound one.
[[nodiscard]] std::optional<HeifToneMap> read_heif_tone_map(const Path& file);

}  // namespace oriel
