// Linked into every program of the sanitize preset, so that these hold however it is started.
// A finding exits with 86, because a test that expects Oriel's own failure, 1, must not mistake one for it.

// NOLINTBEGIN(readability-identifier-naming, misc-use-internal-linkage): the sanitizers look for these names.
extern "C" {

const char* __asan_default_options() { return "exitcode=86:allocator_may_return_null=1"; }
const char* __ubsan_default_options() { return "exitcode=86:print_stacktrace=1"; }
}
// NOLINTEND(readability-identifier-naming, misc-use-internal-linkage)
