#pragma once

#include <cstddef>
#include <functional>
#include <vector>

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

/// `make(item)` for each item of a list of small ones, in the list's order.
template <class List, class Make>
[[nodiscard]] auto parallel_map(const List& items, const Make& make) {
  std::vector<decltype(make(items[0]))> results(items.size());
  parallel_each(items, [&](const auto& item) { results[&item - items.data()] = make(item); });
  return results;
}

/// All that `find(y, found)` appends for each row, in the order of the rows whatever the threads do.
template <class Item, class Find>
[[nodiscard]] std::vector<Item> collect_rows(int height, const Find& find) {
  std::vector<std::vector<Item>> rows(height);
  parallel_for(height, [&](int y) { find(y, rows[y]); });
  std::size_t count = 0;
  for (const std::vector<Item>& row : rows) count += row.size();
  std::vector<Item> all;
  all.reserve(count);
  for (const std::vector<Item>& row : rows) all.insert(all.end(), row.begin(), row.end());
  return all;
}

}  // namespace oriel
