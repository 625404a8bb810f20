#pragma once

#include "source/depth/rgbd_picture.hpp"

namespace oriel {

/// Gives pixels to each mask that has only a file.
[[nodiscard]] Result<> read_masks(std::vector<Repair>& repairs, MaskImage& matte);

/// Makes the options' repairs in a depth that lies as the file's pixels do.
[[nodiscard]] Result<> repair_picture(RgbdPicture& source, const LoadOptions& options,
                                      const Monitor& monitor);

/// The files of the options' masks.
[[nodiscard]] std::vector<Path> mask_files(const LoadOptions& options);

}  // namespace oriel
