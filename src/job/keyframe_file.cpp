#include "job/keyframe_file.hpp"

#include "core/csv.hpp"
#include "core/text_file.hpp"
#include "io/input_file.hpp"

namespace oriel {
namespace {

constexpr std::int64_t most_keyframe_bytes = 20'000'000;

}  // namespace

bool holds_trace(const Path& file) {
  const Result<std::string> start = read_bytes(file, 100'000);
  return start && CsvTable::find(*start, "left_x");
}

Result<Keyframes> read_keyframes(const Path& file) {
  ORIEL_TRY(const std::string text, read_bytes(file, most_keyframe_bytes + 1));
  if (std::ssize(text) > most_keyframe_bytes)
    return fail(Errc::too_large, "{}: is past the limit of {} MB for keyframes; keep fewer keys", utf8(file),
                most_keyframe_bytes / 1'000'000);
  return extension_of(file) == ".toml" ? parse_keyframes_toml(text, utf8(file))
                                       : parse_keyframes_csv(text, utf8(file));
}

Result<> write_keyframes(const Path& file, const Keyframes& keys) {
  return write_text(file, format_keyframes(keys));
}

}  // namespace oriel
