#include "logic/key_recorder.hpp"

#include <utility>

#include "core/formatted.hpp"
#include "job/keyframe_file.hpp"
#include "logic/screenshots.hpp"

namespace oriel::viewer {

void KeyRecorder::add(const SavedView& view, Notices& notices) {
  const auto& [values, window] = view;
  constexpr double between_keys_s = 2;
  // A window's keys and a camera's count from different places, so they cannot share a file.
  if (keys_.window.has_value() != window.has_value()) *this = {};
  Keyframes keys = keys_;
  keys.window = window;
  const double time_s = keys.curves.empty() ? 0 : keys.end_s() + between_keys_s;
  for (const auto& [name, value] : values) keys.curves[name].push_back({.time_s = time_s, .value = value});

  int number = 0;
  const Path file = file_.empty() ? next_free_name(".toml", number) : file_;
  if (const Result<> written = write_keyframes(file, keys); !written) {
    notices.warn(written.error().message);
    return;
  }
  notices.tell(formatted("saved the key at {:g} s in {}", time_s, utf8(file)));
  file_ = file;
  keys_ = std::move(keys);
}

}  // namespace oriel::viewer
