#include "core/parallel.hpp"

#ifdef ORIEL_PLAIN_THREADS
#include <algorithm>
#include <future>
#else
#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>
#endif

namespace oriel {

void parallel_ranges(std::ptrdiff_t count, std::ptrdiff_t grain,
                     const std::function<void(std::ptrdiff_t, std::ptrdiff_t)>& work) {
#ifdef ORIEL_PLAIN_THREADS
  // ThreadSanitizer cannot see how TBB's binary hands work over, and would report every loop.
  const std::ptrdiff_t step = std::max(grain, (count + 3) / 4);
  std::vector<std::future<void>> parts;
  for (std::ptrdiff_t begin = 0; begin < count; begin += step)
    parts.push_back(std::async(std::launch::async, std::cref(work), begin, std::min(begin + step, count)));
  for (std::future<void>& part : parts) part.get();
#else
  using Range = tbb::blocked_range<std::ptrdiff_t>;
  tbb::parallel_for(Range(0, count, grain), [&](const Range& range) { work(range.begin(), range.end()); });
#endif
}

}  // namespace oriel
