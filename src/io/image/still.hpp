#pragma once

#include "core/staged_file.hpp"
#include "oriel/image.hpp"

namespace oriel {

/// Whether the name ends in .png, .jpg, .webp, .avif, .jxl or .tif, in any letter case.
[[nodiscard]] bool is_still_name(const Path& file);

/// Fails with Errc::too_large if the format cannot hold a picture of this size.
[[nodiscard]] Result<> check_still_size(const Path& file, Size size);

/// Writes opaque RGB with no metadata but `xmp`, in the format of the destination's extension. The caller
/// commits.
[[nodiscard]] Result<> write_still(StagedFile& file, ImageView<const Rgba8> picture,
                                   std::string_view xmp = {});

}  // namespace oriel
