#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/web/poster.hpp"

namespace oriel {

struct Page {
  std::string title;
  std::string_view glb;
  Poster poster;
  bool has_gaussians = false;  ///< Their renderer then goes into the page too.
  std::vector<std::pair<std::string, std::string>> attributes;  ///< Of the element.
};

/// One HTML file with the player and the scene inside it. The title and the attributes' values stay text.
[[nodiscard]] std::string html_of(const Page& page);

/// The script that defines `<oriel-view>`. Empty if the program was built without it.
[[nodiscard]] std::string_view web_player();

}  // namespace oriel
