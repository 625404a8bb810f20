// Linked into every program of the sanitize preset, so that these hold however it is started.
// A finding exits with 86, because a test that expects Oriel's own failure, 1, must not mistake one for it.

// NOLINTBEGIN(readability-identifier-naming, misc-use-internal-linkage): the sanitizers look for these names.
extern "C" {

const char* __asan_default_options() { return "exitcode=86:allocator_may_return_null=1"; }
const char* __ubsan_default_options() { return "exitcode=86:print_stacktrace=1"; }
// The libraries are not instrumented, so the atomics that order their own work cannot be seen.
const char* __tsan_default_options() { return "exitcode=86:ignore_noninstrumented_modules=1"; }

// lavapipe never frees the profiler hook that it makes for each shader, ONNX Runtime its description of the
// processor, x264 and x265 a few bytes for each encoder, assimp what it has parsed of a damaged FBX or STL
// file, nor libavformat the first of two spherical boxes that it reads. fontconfig holds its patterns by
// offsets, which look like leaks.
const char* __lsan_default_suppressions() {
  return "leak:llvm::JITEventListener::createIntelJITEventListener\n"
         "leak:cpuinfo_*_linux_init\n"
         "leak:x264_malloc\n"
         "leak:x265_malloc\n"
         "leak:libfontconfig\n"
         "leak:av_spherical_alloc\n"
         "leak:Assimp::FBX::\n"
         "leak:Assimp::STLImporter::";
}
const char* __lsan_default_options() { return "print_suppressions=0"; }

// Libraries stay loaded, or what an unloaded Vulkan driver's globals held would count as leaked.
int dlclose(void* /*library*/) { return 0; }
}
// NOLINTEND(readability-identifier-naming, misc-use-internal-linkage)
