#pragma once

#include <array>
#include <utility>
#include <vector>

#include "prepare/sheet.hpp"

namespace oriel {

/// The outermost ring of a breadth-first search over a picture, which all cores advance together. It is kept
/// in strips of rows, and neighbouring strips take turns, so the result does not depend on the threads.
/// An item is a texel, or has one as its `at`.
template <class Item>
class Front {
 public:
  Front(Size size, const std::vector<Item>& items)
      : strips_((size.height + strip_rows - 1) / strip_rows), count_(items.size()) {
    for (const Item& item : items) strips_[strip_of(item)].ring.push_back(item);
  }

  [[nodiscard]] bool empty() const { return count_ == 0; }

  /// Calls `work(item)` for each item, in no order.
  template <class Work>
  void each(const Work& work) const {
    in_strips(0, 1, [&](int index) {
      for (const Item& item : strips_[index].ring) work(item);
    });
  }

  void append_to(std::vector<Item>& items) const {
    for (const Strip& strip : strips_) items.append_range(strip.ring);
  }

  /// Calls `step(item, reach)` for each item, and the items that it passes to `reach` become the front. A
  /// step may reach, change, or read what others change, only within one row of its item.
  template <class Step>
  void advance(const Step& step) {
    for (const int first : {0, 1}) {
      in_strips(first, 2, [&](int index) {
        Strip& strip = strips_[index];
        for (const Item& item : strip.ring)
          step(item, [&](const Item& next) { strip.reached[strip_of(next) - index + 1].push_back(next); });
      });
    }
    count_ = 0;
    for (std::size_t index = 0; index < strips_.size(); ++index) {
      std::vector<Item>& ring = strips_[index].ring;
      const auto take = [&](std::vector<Item>& items) {
        ring.append_range(items);
        items.clear();
      };
      ring.clear();
      ring.swap(strips_[index].reached[1]);
      if (index > 0) take(strips_[index - 1].reached[2]);
      if (index + 1 < strips_.size()) take(strips_[index + 1].reached[0]);
      count_ += ring.size();
    }
  }

 private:
  static constexpr int strip_rows = 16;
  /// Fewer items than this take less time than waking the other cores.
  static constexpr std::size_t least_shared = 512;

  /// Aligned, so that two cores never write to one cache line.
  struct alignas(64) Strip {
    std::vector<Item> ring;
    std::array<std::vector<Item>, 3> reached;  ///< In the strip above, in this one, and in the one below.
  };

  [[nodiscard]] static int strip_of(const Item& item) {
    if constexpr (std::same_as<Item, Point>) {
      return item.y / strip_rows;
    } else {
      return item.at.y / strip_rows;
    }
  }

  template <class Work>
  void in_strips(int first, int stride, const Work& work) const {
    const std::ptrdiff_t count = (std::ssize(strips_) - first + stride - 1) / stride;
    const auto work_on = [&](std::ptrdiff_t begin, std::ptrdiff_t end) {
      for (auto i = static_cast<int>(begin); i < end; ++i) work(first + i * stride);
    };
    count_ < least_shared ? work_on(0, count) : parallel_ranges(count, 1, work_on);
  }

  std::vector<Strip> strips_;
  std::size_t count_;
};

}  // namespace oriel
