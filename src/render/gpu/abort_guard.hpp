#pragma once

#include <functional>

// wgpu-native has no way to report a lost device from the calls that submit work, wait for it or close the
// device. It takes the error that its core returns, panics, and so aborts the process. By then the core has
// let go of its locks, so it is safe to leave the abort by a long jump.

namespace oriel::gpu {

/// Runs one call to wgpu, and returns false if it aborted. `call` must own nothing that has a destructor.
/// The first use installs a handler of SIGABRT, which passes any other abort on to the handler before it.
/// After a failure, wgpu frees nothing more on this thread. On Windows an abort cannot be caught.
[[nodiscard]] bool returns_without_abort(const std::function<void()>& call);

}  // namespace oriel::gpu
