#include "browser.hpp"

#include <SDL3/SDL_misc.h>

namespace oriel::viewer {

bool open_in_browser(const std::string& address) { return SDL_OpenURL(address.c_str()); }

}  // namespace oriel::viewer
