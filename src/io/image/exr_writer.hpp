#pragma once

#include <span>

#include "core/staged_file.hpp"
#include "oriel/colour.hpp"
#include "oriel/image.hpp"

namespace oriel {

struct ExrChannel {
  const char* name;
  Image<float> values;
};

/// Half floats of linear light with white at 1, multiplied by any alpha. The primaries are those that every
/// reader assumes, sRGB's, so a colour beyond them has a channel below zero. `more` are kept as whole floats.
[[nodiscard]] Result<> write_exr(StagedFile& file, ImageView<const Rgba16> picture, const PixelFormat& format,
                                 std::span<const ExrChannel> more = {});

}  // namespace oriel
