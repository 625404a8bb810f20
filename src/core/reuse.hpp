#pragma once

#include <memory>
#include <string>

#include "oriel/result.hpp"

namespace oriel {

/// While one exists, `reused` keeps what it makes, for all threads. It is for things that are slow to open
/// and serve any number of inputs, such as a model or a device. The last one to end lets go.
class ReuseScope {
 public:
  ReuseScope();
  ReuseScope(const ReuseScope&) = delete;
  ReuseScope& operator=(const ReuseScope&) = delete;
  ~ReuseScope();

  /// Null if nothing is kept under this key, or there is no scope.
  [[nodiscard]] static std::shared_ptr<void> find(const std::string& key);
  static void keep(const std::string& key, std::shared_ptr<void> object);
};

/// What `make()` gives, or gave before in this scope. A key must stand for one type and one way to make it.
template <class T, class Make>
[[nodiscard]] Result<std::shared_ptr<const T>> reused(const std::string& key, const Make& make) {
  if (const std::shared_ptr<void> kept = ReuseScope::find(key))
    return std::static_pointer_cast<const T>(kept);
  ORIEL_TRY(T made, make());
  auto object = std::make_shared<T>(std::move(made));
  ReuseScope::keep(key, object);
  return object;
}

}  // namespace oriel
