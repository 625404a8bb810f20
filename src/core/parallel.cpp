#include "core/parallel.hpp"

#include "core/cores.hpp"

#ifdef ORIEL_PLAIN_THREADS
#include "core/thread_pool.hpp"
#else
#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#endif

namespace oriel {

int core_count() {
#ifdef ORIEL_PLAIN_THREADS
  return ThreadPool::thread_count();
#else
  return tbb::this_task_arena::max_concurrency();
#endif
}

void parallel_ranges(std::ptrdiff_t count, std::ptrdiff_t grain,
                     const std::function<void(std::ptrdiff_t, std::ptrdiff_t)>& work) {
#ifdef ORIEL_PLAIN_THREADS
  // TBB has no build for WebAssembly, and ThreadSanitizer cannot see how its binary hands work over.
  static ThreadPool pool;
  pool.run(count, grain, work);
#else
  using Range = tbb::blocked_range<std::ptrdiff_t>;
  tbb::parallel_for(Range(0, count, grain), [&](const Range& range) { work(range.begin(), range.end()); });
#endif
}

}  // namespace oriel
