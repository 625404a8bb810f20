#pragma once

// assimp skips the options of an MTL's textures, and takes the file's name for one when they are short. So
// each statement passes through it whole, as if it were a name, and is read here afterwards.

#include <string>
#include <string_view>

#include "view/camera.hpp"

namespace oriel::model_io {

struct MtlTexture {
  std::string file;
  vec2 scale{1};
  vec2 offset{0};
  bool clamp = false;
};

/// The material library with a mark before the options of each texture.
[[nodiscard]] std::string with_textures_marked(std::string_view library);

/// Takes a texture's name as assimp gives it. One with no mark is only a file's name.
[[nodiscard]] MtlTexture read_marked_texture(std::string_view name);

/// Without the blanks and the quotation marks round it.
[[nodiscard]] std::string_view bare_name(std::string_view name);

}  // namespace oriel::model_io
