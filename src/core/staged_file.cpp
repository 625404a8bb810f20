#include "core/staged_file.hpp"

#include <cerrno>
#include <fstream>
#include <random>
#include <system_error>
#include <utility>

namespace oriel {

Result<StagedFile> StagedFile::create(const Path& destination) {
  std::error_code ignored;
  if (std::filesystem::is_directory(destination, ignored))
    return fail(Errc::io_failed, "{}: is a folder; give the name of a file", utf8(destination));

  std::random_device random;
  Path staged = destination.parent_path() / std::format(".oriel-{:08x}{:08x}.part", random(), random());
  if (!std::ofstream(staged, std::ios::binary | std::ios::noreplace))
    return fail(Errc::io_failed, "{}: cannot be written ({}); choose a folder that exists and is writable",
                utf8(destination), std::generic_category().message(errno));
  return StagedFile(std::move(staged), destination);
}

StagedFile::StagedFile(Path staged, Path destination)
    : staged_(std::move(staged)), destination_(std::move(destination)) {}

StagedFile::StagedFile(StagedFile&& other) noexcept
    : staged_(std::exchange(other.staged_, {})), destination_(std::move(other.destination_)) {}

StagedFile::~StagedFile() {
  std::error_code ignored;
  if (!staged_.empty()) std::filesystem::remove(staged_, ignored);
}

Result<> StagedFile::commit() {
  std::error_code error;
  std::filesystem::rename(staged_, destination_, error);
  if (error)
    return fail(Errc::io_failed, "{}: cannot be replaced ({}); choose another name", utf8(destination_),
                error.message());
  staged_.clear();
  return {};
}

}  // namespace oriel
