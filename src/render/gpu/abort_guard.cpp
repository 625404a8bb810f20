#include "render/gpu/abort_guard.hpp"

#include <csetjmp>
#include <csignal>
#include <mutex>

namespace oriel::gpu {

#ifdef _WIN32

bool returns_without_abort(const std::function<void()>& call) {
  call();
  return true;
}

#else

namespace {

thread_local sigjmp_buf* way_out_of_abort = nullptr;
struct sigaction earlier_abort_action{};

void leave_abort(int signal) {
  if (way_out_of_abort != nullptr) siglongjmp(*way_out_of_abort, 1);
  sigaction(signal, &earlier_abort_action, nullptr);
  raise(signal);
}

void catch_aborts() {
  struct sigaction action{};
  action.sa_handler = leave_abort;
  sigaction(SIGABRT, &action, &earlier_abort_action);
}

}  // namespace

bool returns_without_abort(const std::function<void()>& call) {
  static std::once_flag installed;
  std::call_once(installed, catch_aborts);
  sigjmp_buf way_out;
  if (sigsetjmp(way_out, /*savemask=*/1) != 0) {
    way_out_of_abort = nullptr;
    return false;
  }
  way_out_of_abort = &way_out;
  call();
  way_out_of_abort = nullptr;
  return true;
}

#endif

}  // namespace oriel::gpu
