#pragma once

#include <cstddef>
#include <functional>

namespace oriel {

/// Calls `work(begin, end)` on all cores, for ranges of about `grain` or more that together make [0, count).
/// One definition keeps TBB's templates out of every file that has a loop.
void parallel_ranges(std::ptrdiff_t count, std::ptrdiff_t grain,
                     const std::function<void(std::ptrdiff_t begin, std::ptrdiff_t end)>& work);

/// Calls `work(i)` for each i in [0, count), in no order. Meant for rows, tiles and other sizeable steps.
template <class Work>
void parallel_for(int count, const Work& work) {
  parallel_ranges(count, 1, [&](std::ptrdiff_t begin, std::ptrdiff_t end) {
    for (auto i = static_cast<int>(begin); i < end; ++i) work(i);
  });
}

/// Calls `work(item)` for each item of a list of small ones, in no order.
template <class List, class Work>
void parallel_each(List& items, const Work& work) {
  parallel_ranges(std::ssize(items), 256, [&](std::ptrdiff_t begin, std::ptrdiff_t end) {
    for (std::ptrdiff_t i = begin; i < end; ++i) work(items[i]);
  });
}

}  // namespace oriel
