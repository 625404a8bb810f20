#pragma once

#include <functional>
#include <string_view>

namespace oriel {

/// How long work talks to whoever asked for it. The library itself never prints.
struct Monitor {
  /// A choice that was made for the user, such as where the depth came from.
  std::function<void(std::string_view line)> note = [](std::string_view) {};
  /// Something that looks wrong but does not stop the work.
  std::function<void(std::string_view line)> warn = [](std::string_view) {};
  /// `done` runs from 0 to 1 for each task. Calls never overlap, but may come from any thread.
  std::function<void(std::string_view task, double done)> progress = [](std::string_view, double) {};
  /// Polled from any thread; once it is true the work ends with Errc::cancelled.
  std::function<bool()> cancelled = [] { return false; };
};

}  // namespace oriel
