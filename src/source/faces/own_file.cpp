#include "source/faces/own_file.hpp"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#include <uv.h>
#endif

namespace oriel {
namespace {

Path find_own_file() {
  static const char landmark = 0;
#ifdef _WIN32
  HMODULE module = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                     reinterpret_cast<LPCWSTR>(&landmark), &module);
  std::wstring name(32'768, L'\0');
  name.resize(GetModuleFileNameW(module, name.data(), static_cast<DWORD>(name.size())));
#else
  Dl_info holder{};
  std::string name = dladdr(&landmark, &holder) != 0 ? holder.dli_fname : "";
  // For a program that is only the name that it was started by.
  const std::string last = utf8(Path(name).filename());
  if (!last.ends_with(".so") && !last.contains(".so.") && !last.ends_with(".dylib")) {
    std::size_t size = 4096;
    name.resize(size);
    name.resize(uv_exepath(name.data(), &size) == 0 ? size : 0);
  }
#endif
  std::error_code gone;
  return std::filesystem::weakly_canonical(name, gone);
}

// At loading, since the name may count from a working folder that changes later.
const Path file_at_loading = find_own_file();

}  // namespace

Path own_file() { return file_at_loading; }

}  // namespace oriel
