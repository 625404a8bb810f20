#include "logic/file_watch.hpp"

#include <utility>

namespace oriel::viewer {

FileWatch::Stamp FileWatch::stamp_of(const Path& file) {
  std::error_code absent;
  const Stamp stamp{.time = std::filesystem::last_write_time(file, absent),
                    .bytes = std::filesystem::file_size(file, absent),
                    .exists = true};
  return absent ? Stamp{} : stamp;
}

void FileWatch::add(std::span<const Path> files) {
  for (const Path& file : files) seen_.try_emplace(file, stamp_of(file));
}

bool FileWatch::saved_again() {
  bool settled = true;
  for (auto& [file, seen] : seen_) {
    const Stamp now = stamp_of(file);
    if (std::exchange(seen, now) == now) continue;
    settled = false;
    // A file that has gone is about to be written again, or else there is nothing new to show.
    changed_ = changed_ || now.exists;
  }
  return settled && std::exchange(changed_, false);
}

}  // namespace oriel::viewer
