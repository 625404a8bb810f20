// Hands any bytes to the parsers that are written here. scripts/fuzz.sh drives it with libFuzzer, and
// parsers_test.cpp with seeded damage.

#include "io/parse_fuzzer.hpp"

#include <cstdlib>
#include <sstream>

#include "io/depth/inverse_depth.hpp"
#include "io/depth/jpeg_depth.hpp"
#include "io/depth/raw_array.hpp"

namespace oriel::test {
namespace {

bool gives_usable_depth(const DepthMap& map, DepthKind kind, bool in_metres) {
  const auto depth =
      to_inverse_depth({.values = map.values.clone(), .step = map.step, .kind = kind, .in_metres = in_metres},
                       {.invert = map.values.width() % 2 == 0});
  return !depth ||
         std::ranges::all_of(depth->pixels(), [](float value) { return std::isfinite(value) && value >= 0; });
}

}  // namespace

bool parses_soundly(std::string_view bytes) {
  for (const auto read : {read_npy, read_pfm}) {
    std::istringstream stream{std::string(bytes)};
    const Result<DepthMap> map = read(stream, "file");
    const bool sound = map ? gives_usable_depth(*map, DepthKind::disparity, false) &&
                                 gives_usable_depth(*map, DepthKind::distance, false) &&
                                 gives_usable_depth(*map, DepthKind::distance, true)
                           : map.error().message.starts_with("file: ");
    if (!sound) return false;
  }
  const std::optional<JpegDepth> depth = find_jpeg_depth(bytes);
  return !depth || std::max(depth->picture.size(), depth->sharp_photo.size()) < bytes.size();
}

}  // namespace oriel::test

// NOLINTNEXTLINE(readability-identifier-naming, misc-use-internal-linkage): libFuzzer looks for this name.
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  if (!oriel::test::parses_soundly({bytes, size})) std::abort();
  return 0;
}
