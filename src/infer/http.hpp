#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>

#include "core/path.hpp"
#include "oriel/monitor.hpp"
#include "oriel/result.hpp"

namespace oriel {

struct HttpRequest {
  std::string url;
  std::string token;  ///< Is not sent along a redirect.
  /// Gets the rest of the body, from its own length on. With none, only the headers are asked for.
  std::optional<Path> file;
};

struct HttpReply {
  Result<> outcome;
  bool may_pass = false;  ///< The failure is one that a later try may not meet.
  std::chrono::seconds retry_after{0};
  /// By their names in lower case. Where several servers along the redirects state one, the first counts.
  std::map<std::string, std::string> headers;
};

/// Follows redirects, but never from HTTPS to HTTP.
[[nodiscard]] HttpReply http_fetch(const HttpRequest& request, const Monitor& monitor);

}  // namespace oriel
