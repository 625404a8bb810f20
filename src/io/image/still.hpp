#pragma once

#include "core/staged_file.hpp"
#include "io/pixel_limits.hpp"
#include "oriel/image.hpp"

namespace oriel {

/// Whether the name ends in .png, .jpg, .webp, .avif, .jxl, .tif or .exr, in any letter case.
[[nodiscard]] bool is_still_name(const Path& file);

/// Fails with Errc::too_large if the format cannot hold a picture of this size.
[[nodiscard]] Result<> check_still_size(const Path& file, Size size);

[[nodiscard]] PixelLimits still_limits(const Path& file);

/// Fails as `check_still_size` and `check_holds` do.
[[nodiscard]] Result<> check_still(const Path& file, Size size, const PixelFormat& format);

/// Writes opaque RGB with no metadata but `xmp`, in the format of the destination's extension. The caller
/// commits.
[[nodiscard]] Result<> write_still(StagedFile& file, ImageView<const Rgba8> picture,
                                   std::string_view xmp = {});
/// The same, tagged and kept as `format` says.
[[nodiscard]] Result<> write_still(StagedFile& file, ImageView<const Rgba16> picture,
                                   const PixelFormat& format, std::string_view xmp = {});

}  // namespace oriel
