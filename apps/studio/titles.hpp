#pragma once

#include <map>
#include <memory>

#include "engine/source.hpp"

namespace oriel::studio {

/// A title as the browser has set it, in white on black.
struct Lettering {
  Image<Rgba8> picture;
  float font_px = 0;
};

/// By text and font.
using Letterings = std::map<std::pair<std::string, std::string>, std::shared_ptr<const Lettering>>;

/// The source, able to draw these titles on this thread for as long as they last.
[[nodiscard]] Source with_titles(Source source, const Letterings& letterings);

}  // namespace oriel::studio
