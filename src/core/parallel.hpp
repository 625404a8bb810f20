#pragma once

#include <algorithm>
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

/// Does two things, at once if there is a core for each.
template <class First, class Second>
void parallel_both(const First& first, const Second& second) {
  parallel_for(2, [&](int i) { i == 0 ? first() : second(); });
}

/// So many texels, or items as cheap, are worth handing to another core.
inline constexpr std::ptrdiff_t usual_grain = 256;

/// Calls `work(item)` for each item of a list of small ones, in no order.
template <class List, class Work>
void parallel_each(List& items, const Work& work, std::ptrdiff_t grain = usual_grain) {
  parallel_ranges(std::ssize(items), grain, [&](std::ptrdiff_t begin, std::ptrdiff_t end) {
    for (std::ptrdiff_t i = begin; i < end; ++i) work(items[i]);
  });
}

/// `make(item)` for each item of a list of small ones, in the list's order.
template <class List, class Make>
[[nodiscard]] auto parallel_map(const List& items, const Make& make, std::ptrdiff_t grain = usual_grain) {
  std::vector<decltype(make(items[0]))> results(items.size());
  parallel_each(items, [&](const auto& item) { results[&item - items.data()] = make(item); }, grain);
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

/// Those of a list of small items for which `test(item)` holds, in the list's order.
template <class Item, class Test>
[[nodiscard]] std::vector<Item> parallel_select(const std::vector<Item>& items, const Test& test) {
  constexpr std::size_t run = 1024;
  return collect_rows<Item>(
      static_cast<int>((items.size() + run - 1) / run), [&](int index, std::vector<Item>& found) {
        for (std::size_t i = index * run; i < std::min((index + 1) * run, items.size()); ++i)
          if (test(items[i])) found.push_back(items[i]);
      });
}

}  // namespace oriel
