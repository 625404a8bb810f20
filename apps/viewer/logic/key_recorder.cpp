#include "logic/key_recorder.hpp"

#include <utility>

#include "core/formatted.hpp"
#include "logic/screenshots.hpp"
#include "pipeline/keyframe_file.hpp"

namespace oriel::viewer {

void KeyRecorder::add(const WindowView& window, float viewing_distance_m, const PhotoInWindow* photo,
                      Notices& notices) {
  const KeyedWindow glass =
      photo != nullptr ? settings_of(*photo, window.screen_m)
                       : KeyedWindow{.screen_m = window.screen_m, .viewing_distance_m = viewing_distance_m};
  // A key is rendered exactly, but what is on screen was held within the photo's budget.
  const vec3 eye_m = photo != nullptr ? eased_eye(*photo, window) : window.eye_m;
  append({{"x", eye_m.x}, {"y", eye_m.y}, {"z", eye_m.z}}, glass, notices);
}

void KeyRecorder::append(const KeyValues& values, const std::optional<KeyedWindow>& window,
                         Notices& notices) {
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
