#pragma once

#include <cstdint>
#include <expected>
#include <format>
#include <string>
#include <utility>

#include "oriel/visibility.hpp"

namespace oriel {

enum class Errc : std::uint8_t {
  bad_option,   ///< The request is wrong, whatever the files hold.
  not_found,    ///< A file or model does not exist.
  bad_file,     ///< A file is damaged or of a kind that Oriel does not read.
  too_large,    ///< Input is past a stated limit, or past the device's.
  io_failed,    ///< Reading, writing or downloading failed.
  unavailable,  ///< A GPU, encoder or model is absent or has failed.
  cancelled,
};

struct Error {
  Errc code;
  std::string message;  ///< One line that names the file, the cause and the remedy.
};

template <class T = void>
using Result = std::expected<T, Error>;

/// Out of line, because std::format's body adds seconds to the compilation of every file that calls it.
[[nodiscard]] ORIEL_API Error format_error(Errc code, std::string_view format, std::format_args args);

template <class... Args>
[[nodiscard]] std::unexpected<Error> fail(Errc code, std::format_string<Args...> format, Args&&... args) {
  return std::unexpected(format_error(code, format.get(), std::make_format_args(args...)));
}

}  // namespace oriel

#define ORIEL_JOIN_TOKENS(a, b) a##b
#define ORIEL_JOIN(a, b) ORIEL_JOIN_TOKENS(a, b)

/// Returns from the caller with the error of a Result, if it has one.
#define ORIEL_CHECK(...)                                                                               \
  do {                                                                                                 \
    if (auto checked_ = (__VA_ARGS__); !checked_) return std::unexpected(std::move(checked_).error()); \
  } while (false)

/// `ORIEL_TRY(auto value, call())` takes the value of a Result, or returns its error from the caller.
#define ORIEL_TRY(target, ...) ORIEL_TRY_AS(ORIEL_JOIN(tried_, __LINE__), target, __VA_ARGS__)
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarations.
#define ORIEL_TRY_AS(result, target, ...)                         \
  auto result = (__VA_ARGS__);                                    \
  if (!result) return std::unexpected(std::move(result).error()); \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)
