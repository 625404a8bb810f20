#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/path.hpp"
#include "oriel/image.hpp"

namespace oriel::test {

/// A video as a player finds it. Tags have the names that ffprobe prints.
struct DecodedVideo {
  Size size;
  std::string codec, pixel_format, range, matrix, primaries, transfer, chroma_location;
  std::array<int, 2> rate{};  ///< Frames a second, as a fraction.
  double duration_s = 0;
  std::vector<double> times_s;
  std::vector<Image<Rgba8>> frames;  ///< Read as limited-range BT.709, with the nearest chroma sample.
};

/// Throws if the file is not a sound video.
[[nodiscard]] DecodedVideo decode_video(const Path& path);

}  // namespace oriel::test
