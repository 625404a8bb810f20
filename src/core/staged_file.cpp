#include "core/staged_file.hpp"

#include <cerrno>
#include <chrono>
#include <fstream>
#include <system_error>
#include <thread>
#include <utility>

#ifndef _WIN32
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

#include "core/staging_folder.hpp"

namespace oriel {
namespace {

namespace fs = std::filesystem;

std::string last_system_error() { return std::generic_category().message(errno); }

/// The file at the end need not exist, but the links must not form a loop.
Path end_of_links(const Path& file) {
  std::error_code error;
  Path end = fs::absolute(file, error);
  while (fs::is_symlink(end, error)) end = end.parent_path() / fs::read_symlink(end, error);
  return end;
}

/// Does nothing if there is no earlier file.
void inherit_access(const Path& file, const Path& earlier) {
  std::error_code unsupported;  // Memory cards have no permissions.
  const fs::file_status status = fs::status(earlier, unsupported);
  if (!fs::exists(status)) return;
#ifndef _WIN32
  // Only root may give a file away, but any member of a group may keep it in that group.
  if (struct stat was{}; stat(earlier.c_str(), &was) == 0 && chown(file.c_str(), was.st_uid, was.st_gid) != 0)
    std::ignore = chown(file.c_str(), static_cast<uid_t>(-1), was.st_gid);
#endif
  fs::permissions(file, status.permissions(), unsupported);
}

Result<> send_to_pipe(const Path& file, const Path& pipe) {
#ifndef _WIN32
  // Opening a pipe in the usual way waits for a reader for ever, and no signal would end the program.
  constexpr std::chrono::seconds patience(30);
  const auto deadline = std::chrono::steady_clock::now() + patience;
  int probe = -1;
  while ((probe = open(pipe.c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC)) < 0 && errno == ENXIO) {
    if (std::chrono::steady_clock::now() > deadline)
      return fail(Errc::io_failed, "{}: is a pipe that nothing has read for {} s; start its reader first",
                  utf8(pipe), patience.count());
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
#endif
  std::ofstream stream(pipe, std::ios::binary);
#ifndef _WIN32
  if (probe >= 0) close(probe);  // Only now, or the reader would take the file to have ended.
#endif
  std::ifstream bytes(file, std::ios::binary);
  // A write that fails partway shows only in what is left unread.
  if (stream << bytes.rdbuf() << std::flush && bytes.peek() == EOF) return {};
  return fail(Errc::io_failed, "{}: cannot be written ({}); check what reads from it", utf8(pipe),
              last_system_error());
}

Path folder_for_parts(const Path& target) {
  std::error_code seen_when_writing;
  return target.empty() ? fs::temp_directory_path(seen_when_writing) : target.parent_path();
}

}  // namespace

Result<StagedFile> StagedFile::create(const Path& destination) {
  std::error_code absent;
  const fs::file_status earlier = fs::status(destination, absent);
  if (fs::is_directory(earlier))
    return fail(Errc::io_failed, "{}: is a folder; give the name of a file", utf8(destination));
  if (!fs::status_known(earlier))
    return fail(Errc::io_failed, "{}: cannot be written ({}); choose another name", utf8(destination),
                absent.message());

  StagedFile file(destination, fs::is_other(earlier) ? Path() : end_of_links(destination));
  if (!std::ofstream(file.staged_, std::ios::binary | std::ios::noreplace))
    return fail(Errc::io_failed, "{}: cannot be written ({}); choose a folder that exists and is writable",
                utf8(destination), last_system_error());
  // What takes the place of a private file is private from its first byte.
  if (fs::exists(earlier))
    fs::permissions(file.staged_, fs::perms::owner_read | fs::perms::owner_write, absent);
  return file;
}

StagedFile::StagedFile(Path destination, Path target)
    : destination_(std::move(destination)),
      target_(std::move(target)),
      folder_(StagingFolder::enter(folder_for_parts(target_))),
      staged_(folder_->new_part()) {}

StagedFile::StagedFile(StagedFile&& other) noexcept
    : destination_(std::move(other.destination_)),
      target_(std::move(other.target_)),
      folder_(std::move(other.folder_)),
      staged_(std::exchange(other.staged_, {})) {}

StagedFile::~StagedFile() {
  std::error_code ignored;
  if (!staged_.empty()) fs::remove(staged_, ignored);
}

Result<> StagedFile::commit() {
  if (target_.empty()) return send_to_pipe(staged_, destination_);
  inherit_access(staged_, target_);
  std::error_code error;
  fs::rename(staged_, target_, error);
  if (error)
    return fail(Errc::io_failed, "{}: cannot be replaced ({}); choose another name", utf8(destination_),
                error.message());
  staged_.clear();
  return {};
}

Result<> move_into_place(const Path& file, const Path& destination) {
  ORIEL_TRY(StagedFile staged, StagedFile::create(destination));
  std::error_code error;
  fs::rename(file, staged.path(), error);
  if (error == std::errc::cross_device_link &&
      fs::copy_file(file, staged.path(), fs::copy_options::overwrite_existing, error))
    fs::last_write_time(staged.path(), fs::last_write_time(file, error), error);
  if (error)
    return fail(Errc::io_failed, "{}: cannot be written ({}); check its disk", utf8(destination),
                error.message());
  return staged.commit();
}

}  // namespace oriel
