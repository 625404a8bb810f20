#include "core/memory.hpp"

#include <algorithm>
#include <fstream>
#include <limits>

#ifdef __EMSCRIPTEN__
#include <emscripten/heap.h>
#elif __has_include(<sys/resource.h>)
#include <sys/resource.h>
#include <unistd.h>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace oriel {

std::uint64_t memory_limit_bytes() {
#ifdef __EMSCRIPTEN__
  return emscripten_get_heap_max();
#else
  std::uint64_t limit = std::numeric_limits<std::uint64_t>::max();
#if __has_include(<sys/resource.h>)
  limit =
      static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA})
    if (rlimit set{}; getrlimit(resource, &set) == 0) limit = std::min<std::uint64_t>(limit, set.rlim_cur);
#endif
  // It holds the word "max" where a container has no limit.
  if (std::uint64_t bytes = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> bytes)
    limit = std::min(limit, bytes);
  return limit;
#endif
}

void keep_freed_memory() {
#ifdef __GLIBC__
  constexpr int largest_kept_bytes = 32 << 20;  // The most that glibc allows.
  mallopt(M_MMAP_THRESHOLD, largest_kept_bytes);
  mallopt(M_TRIM_THRESHOLD, 4 * largest_kept_bytes);
#endif
}

void return_freed_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace oriel
