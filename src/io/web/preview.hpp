#pragma once

#include <functional>
#include <map>
#include <optional>

#include "core/path.hpp"
#include "oriel/monitor.hpp"
#include "oriel/result.hpp"

namespace oriel {

/// A file, or else some text.
struct Reply {
  Path file;
  std::string text;
  std::string type;  ///< Default: as the file's name says.
  bool is_failure = false;
};

struct Site {
  /// What is at an address such as "/", if anything. Several threads may ask at once.
  std::function<std::optional<Reply>(const std::string& path)> find;
  int port = 0;              ///< 0 takes any that is free.
  bool is_isolated = false;  ///< Its pages may then share memory between threads.
  std::function<void(const std::string& address)> on_ready;
};

/// Serves it on loopback until the monitor cancels, to no other site's pages. The address goes to
/// `Monitor::note`.
[[nodiscard]] Result<> serve(const Site& site, const Monitor& monitor);

/// Serves one page, and nothing else but `companions`, each a file by its address from the page.
[[nodiscard]] Result<> serve_page(const Path& page, const std::map<Path, Path>& companions, int port,
                                  const Monitor& monitor);

}  // namespace oriel
