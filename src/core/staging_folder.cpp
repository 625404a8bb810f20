#include "core/staging_folder.hpp"

#include <array>
#include <chrono>
#include <map>
#include <mutex>
#include <random>
#include <thread>
#include <utility>

#ifndef _WIN32
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#endif

#include "core/folder_listing.hpp"
#include "core/formatted.hpp"

namespace oriel {
namespace {

constexpr std::string_view part_start = ".oriel-";

/// A part's name ends in this mark of its machine, since a lock on a network folder is seen by one alone.
std::string part_ending() {
  std::array<char, 256> host{};
#ifndef _WIN32
  gethostname(host.data(), host.size() - 1);
#endif
  return formatted("@{:x}.part", std::hash<std::string_view>()(host.data()));
}

/// `alone` says that no other process of this machine is writing there. Failing that, only age tells.
void remove_abandoned_parts(const Path& folder, bool alone) {
  // Numbered frames wait as parts until the last is written, which may take hours.
  const auto long_ago = std::filesystem::file_time_type::clock::now() - std::chrono::days(1);
  for (const Path& entry : FolderListing(folder).names_starting_with(part_start)) {
    const Path file = folder / entry;
    if (file.extension() != ".part") continue;
    const std::string name = utf8(file.filename());
    const bool from_elsewhere = name.contains('@') && !name.ends_with(part_ending());
    std::error_code gone;
    if ((alone && !from_elsewhere) || std::filesystem::last_write_time(file, gone) < long_ago)
      std::filesystem::remove(file, gone);
  }
}

}  // namespace

std::shared_ptr<const StagingFolder> StagingFolder::enter(const Path& folder) {
  static std::mutex mutex;
  static std::map<Path, std::weak_ptr<const StagingFolder>> entered;
  std::error_code seen_when_writing;
  const Path whole = std::filesystem::absolute(folder / ".", seen_when_writing);
  const std::scoped_lock lock(mutex);
  const auto [place, is_new] = entered.try_emplace(whole);
  std::shared_ptr<const StagingFolder> held = place->second.lock();
  if (!held) place->second = held = std::make_shared<StagingFolder>(whole, is_new);
  return held;
}

#ifdef _WIN32

StagingFolder::StagingFolder(Path folder, bool clear) : folder_(std::move(folder)) {
  if (clear) remove_abandoned_parts(folder_, /*alone=*/false);
}

StagingFolder::~StagingFolder() = default;

#else

StagingFolder::StagingFolder(Path folder, bool clear)
    : folder_(std::move(folder)), descriptor_(open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  if (descriptor_ < 0) return;
  if (clear) remove_abandoned_parts(folder_, flock(descriptor_, LOCK_EX | LOCK_NB) == 0);
  // Another run may be clearing it. A script that has locked the folder for its own ends is not waited for.
  constexpr int most_tries = 50;
  for (int tries = 0; tries < most_tries; ++tries) {
    if (flock(descriptor_, LOCK_SH | LOCK_NB) == 0 || errno != EWOULDBLOCK) break;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

StagingFolder::~StagingFolder() {
  if (descriptor_ >= 0) close(descriptor_);
}

#endif

Path StagingFolder::new_part() const {
  std::random_device random;
  return folder_ / formatted("{}{:08x}{:08x}{}", part_start, random(), random(), part_ending());
}

}  // namespace oriel
