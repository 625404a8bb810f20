#pragma once

#include <vector>

#include "io/video/video_reader.hpp"

namespace oriel::test {

/// STILLS in tests/cli/faces.py: 640x480 and 60 degrees wide, with the eyes 0.55 m straight ahead unless
/// said.
enum class Drawn : std::uint8_t {
  ahead,
  aside,  ///< 0.1 m to the viewer's right.
  nobody,
  lit_from_right,
  lit_from_left,
  lit_from_above,
  dimly_lit,
  lit_blue,
  left_eye_shut,
  near_and_far,
};

inline ImageView<const Rgba8> drawn(Drawn which) {
  static const std::vector<Image<Rgba8>> stills = [] {
    std::vector<Image<Rgba8>> frames;
    VideoReader reader = VideoReader::open_file(DRAWN_FACES).value();
    while (std::optional<VideoFrame> frame = reader.next().value())
      frames.push_back(std::move(frame->pixels));
    return frames;
  }();
  return stills.at(static_cast<std::size_t>(which));
}

}  // namespace oriel::test
