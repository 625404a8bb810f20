#include "core/formatted.hpp"

#include "oriel/result.hpp"

namespace oriel {

std::string formatted_from(std::string_view format, std::format_args args) {
  return std::vformat(format, args);
}

Error format_error(Errc code, std::string_view format, std::format_args args) {
  return {.code = code, .message = formatted_from(format, args)};
}

}  // namespace oriel
