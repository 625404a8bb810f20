#include "logic/file_watch.hpp"

#include <utility>

#include "job/receipts.hpp"

namespace oriel::viewer {

void FileWatch::add(std::span<const Path> files) {
  for (const Path& file : files) seen_.try_emplace(file, stamp_of(file));
}

bool FileWatch::saved_again() {
  bool settled = true;
  for (auto& [file, seen] : seen_) {
    const std::string now = stamp_of(file);
    if (std::exchange(seen, now) == now) continue;
    settled = false;
    // A file that has gone is about to be written again, or else there is nothing new to show.
    changed_ = changed_ || !now.empty();
  }
  return settled && std::exchange(changed_, false);
}

}  // namespace oriel::viewer
