#pragma once

// Emscripten's libc++ 19 has from_chars only for integers. Its C library knows no locale, so strtod reads
// alike.

#include <cerrno>
#include <charconv>
#include <cstdlib>
#include <string>

#if _LIBCPP_VERSION < 200000
namespace std {

inline from_chars_result from_chars(const char* first, const char* last, double& value) {
  const string text(first, last);
  char* end = nullptr;
  errno = 0;
  const double read = strtod(text.c_str(), &end);
  if (end == text.c_str()) return {first, errc::invalid_argument};
  if (errno == ERANGE) return {first + (end - text.c_str()), errc::result_out_of_range};
  value = read;
  return {first + (end - text.c_str()), errc()};
}

}  // namespace std
#endif
