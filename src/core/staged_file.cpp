#include "core/staged_file.hpp"

#include <cerrno>
#include <fstream>
#include <mutex>
#include <random>
#include <set>
#include <system_error>
#include <utility>

#include "core/formatted.hpp"

namespace oriel {
namespace {

struct Unfinished {
  std::mutex mutex;
  std::set<Path> files;
};

Unfinished& unfinished() {
  static auto* const all = new Unfinished;  // Never freed: a file may be closed while the program exits.
  return *all;
}

void forget(const Path& staged) {
  const std::scoped_lock lock(unfinished().mutex);
  unfinished().files.erase(staged);
}

}  // namespace

void remove_staged_files() {
  const std::scoped_lock lock(unfinished().mutex);
  std::error_code ignored;
  for (const Path& file : unfinished().files) std::filesystem::remove(file, ignored);
}

Result<StagedFile> StagedFile::create(const Path& destination) {
  std::error_code ignored;
  if (std::filesystem::is_directory(destination, ignored))
    return fail(Errc::io_failed, "{}: is a folder; give the name of a file", utf8(destination));

  std::random_device random;
  Path staged = destination.parent_path() / formatted(".oriel-{:08x}{:08x}.part", random(), random());
  if (!std::ofstream(staged, std::ios::binary | std::ios::noreplace))
    return fail(Errc::io_failed, "{}: cannot be written ({}); choose a folder that exists and is writable",
                utf8(destination), std::generic_category().message(errno));
  return StagedFile(std::move(staged), destination);
}

StagedFile::StagedFile(Path staged, Path destination)
    : staged_(std::move(staged)), destination_(std::move(destination)) {
  const std::scoped_lock lock(unfinished().mutex);
  unfinished().files.insert(staged_);
}

StagedFile::StagedFile(StagedFile&& other) noexcept
    : staged_(std::exchange(other.staged_, {})), destination_(std::move(other.destination_)) {}

StagedFile::~StagedFile() {
  if (staged_.empty()) return;
  std::error_code ignored;
  std::filesystem::remove(staged_, ignored);
  forget(staged_);
}

Result<> StagedFile::commit() {
  std::error_code error;
  std::filesystem::rename(staged_, destination_, error);
  if (error)
    return fail(Errc::io_failed, "{}: cannot be replaced ({}); choose another name", utf8(destination_),
                error.message());
  forget(std::exchange(staged_, {}));
  return {};
}

}  // namespace oriel
