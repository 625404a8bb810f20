#pragma once

#include <string>

#include "oriel/image.hpp"
#include "oriel/result.hpp"

namespace oriel::bench {

struct Subject {
  Image<Rgba8> colour;
  Image<float> inverse_depth;
};

/// From an 8-bit PPM and a 16-bit PGM, near bright, with no comments. Those need no image library, so the
/// benchmark travels to another machine with the renderer alone.
[[nodiscard]] Result<Subject> read_subject(const std::string& photo, const std::string& depth);

/// The photo in its own shape, just large enough to cover `frame`.
[[nodiscard]] Image<Rgba8> covering(const Image<Rgba8>& colour, Size frame);

}  // namespace oriel::bench
