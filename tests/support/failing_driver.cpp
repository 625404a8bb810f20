// A Vulkan driver that hands everything to lavapipe, and then reports the device lost, as a card does when it
// hangs or is unplugged. FAILING_CALL names the call that fails, and CALLS_THAT_WORK how often it works
// first.

#include <dlfcn.h>

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>

namespace {

using Word = std::uintptr_t;
using Lookup = void* (*)(void* object, const char* name);
using Call = int (*)(Word, Word, Word,
                     Word);  // Those that submit and wait have at most four plain arguments.

constexpr int device_lost = -4;

template <class Function>
Function of_lavapipe(const char* name) {
  static void* const library = dlopen(LAVAPIPE, RTLD_NOW);
  return reinterpret_cast<Function>(dlsym(library, name));
}

Lookup real_device_lookup = nullptr;
Call real_call = nullptr;

int failing_call(Word a, Word b, Word c, Word d) {
  static std::atomic<int> left = std::stoi(std::getenv("CALLS_THAT_WORK"));
  // Work that is said to be lost must not run: wgpu frees its buffers at once.
  return left-- > 0 ? real_call(a, b, c, d) : device_lost;
}

void* device_lookup(void* device, const char* name) {
  void* const found = real_device_lookup(device, name);
  if (std::string_view(name) != std::getenv("FAILING_CALL")) return found;
  real_call = reinterpret_cast<Call>(found);
  return reinterpret_cast<void*>(failing_call);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, misc-use-internal-linkage): the loader looks for these names.
extern "C" int vk_icdNegotiateLoaderICDInterfaceVersion(std::uint32_t* version) {
  return of_lavapipe<int (*)(std::uint32_t*)>(__func__)(version);
}

extern "C" void* vk_icdGetInstanceProcAddr(void* instance, const char* name) {
  void* const found = of_lavapipe<Lookup>(__func__)(instance, name);
  if (std::string_view(name) != "vkGetDeviceProcAddr") return found;
  real_device_lookup = reinterpret_cast<Lookup>(found);
  return reinterpret_cast<void*>(device_lookup);
}
// NOLINTEND(readability-identifier-naming, misc-use-internal-linkage)
