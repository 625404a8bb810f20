#include "io/model/obj.hpp"

namespace oriel::model_io {

std::optional<std::string> with_numbers_in_full(std::string_view obj) {
  const auto is_digit = [&](std::size_t at) { return at < obj.size() && obj[at] >= '0' && obj[at] <= '9'; };
  std::string respelt;
  std::size_t copied = 0;
  char keyword = 0;  // The first letter of the statement. Those of all vertex data are "v".
  bool continues = false;
  for (std::size_t at = 0; at < obj.size(); ++at) {
    const char c = obj[at];
    if (c == '\n' || c == '\r') {
      if (!continues) keyword = 0;
      continue;
    }
    if (c == ' ' || c == '\t') continue;
    continues = c == '\\';
    // A byte order mark is no letter.
    if (keyword == 0 && static_cast<unsigned char>(c) < 0x80) keyword = c;
    if (c != '.' || keyword != 'v' || is_digit(at - 1) == is_digit(at + 1)) continue;
    const std::size_t gap = is_digit(at + 1) ? at : at + 1;
    respelt.append(obj.substr(copied, gap - copied)).push_back('0');
    copied = gap;
  }
  if (respelt.empty()) return std::nullopt;
  respelt.append(obj.substr(copied));
  return respelt;
}

}  // namespace oriel::model_io
