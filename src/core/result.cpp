#include "oriel/result.hpp"

namespace oriel {

Error format_error(Errc code, std::string_view format, std::format_args args) {
  return {.code = code, .message = std::vformat(format, args)};
}

}  // namespace oriel
