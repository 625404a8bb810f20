#pragma once

#include <string>
#include <vector>

#include "oriel/image.hpp"
#include "scene/layered_image.hpp"

namespace oriel {

struct NamedPicture {
  std::string name;
  Image<Rgba8> picture;
};

/// What preparation made of a photo, each at the size of the layers:
/// - `edges`: the outlines, in red on the dimmed photo;
/// - `depth`: the visible surfaces once they are settled, near bright;
/// - `matte`: white where the first layer is opaque, fading through an outline to black;
/// - `hidden1` and on: each further layer, over the dimmed photo.
[[nodiscard]] std::vector<NamedPicture> debug_pictures(const LayeredImage& scene);

}  // namespace oriel
