#pragma once

#include "core/staged_file.hpp"
#include "oriel/image.hpp"

namespace oriel {

/// Whether the name ends in .png, .tif, .tiff or .npy, in any letter case.
[[nodiscard]] bool is_depth_name(const Path& file);

/// A PNG is 16-bit grey from the least value to the most. TIFF and .npy hold the floats. The caller commits.
[[nodiscard]] Result<> write_depth(StagedFile& file, const Image<float>& nearness);

/// For looking at: dark blue at the least value, through red, to pale yellow at the most.
[[nodiscard]] Image<Rgba8> depth_preview(const Image<float>& nearness);

}  // namespace oriel
