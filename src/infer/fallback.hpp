#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <utility>

namespace oriel {

/// Something that may throw `Failure` in use, and a second choice that then takes its place for good.
/// Any number of threads may use it.
template <class T, class Failure>
class WithFallback {
 public:
  /// `second` may be empty. If the first cannot even be made, the second is made at once.
  WithFallback(const std::function<T()>& first, std::function<T()> second) : second_(std::move(second)) {
    try {
      current_ = std::make_shared<T>(first());
    } catch (const Failure&) {
      if (!replace(nullptr)) throw;
    }
  }

  template <class Work>
  auto use(const Work& work) {
    const std::shared_ptr<T> chosen = current();
    try {
      return work(*chosen);
    } catch (const Failure&) {
      if (!replace(chosen)) throw;
    }
    return work(*current());
  }

  [[nodiscard]] std::shared_ptr<T> current() {
    const std::scoped_lock lock(mutex_);
    return current_;
  }

 private:
  /// Whether there is now another than `failed`.
  bool replace(const std::shared_ptr<T>& failed) {
    const std::scoped_lock lock(mutex_);
    if (current_ == failed && second_) current_ = std::make_shared<T>(std::exchange(second_, nullptr)());
    return current_ != failed;
  }

  std::mutex mutex_;
  std::function<T()> second_;
  std::shared_ptr<T> current_;
};

}  // namespace oriel
