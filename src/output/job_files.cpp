#include "output/job_files.hpp"

#include <sys/stat.h>

#include "core/formatted.hpp"
#include "engine/context.hpp"
#include "io/video/numbered_frames.hpp"

namespace oriel {
namespace {

/// The same for all of a file's names.
std::string file_identity(const Path& file) {
#ifndef _WIN32
  if (struct stat status{}; stat(file.c_str(), &status) == 0)
    return formatted("{} {}", status.st_dev, status.st_ino);
#endif
  return utf8(resolved_path(file));
}

}  // namespace

Path resolved_path(const Path& file) {
  std::error_code error;
  const Path resolved = std::filesystem::weakly_canonical(std::filesystem::absolute(file, error), error);
  return error ? file : resolved;
}

std::vector<Path> existing_outputs(std::span<const Path> writes, const Context& context) {
  std::vector<Path> found;
  for (const Path& name : writes) {
    if (is_frame_pattern(name))
      found.append_range(existing_frames(name, *folder_of(context, name)));
    else if (std::error_code absent; std::filesystem::exists(name, absent))
      found.push_back(name);
  }
  return found;
}

void InputFiles::add(std::span<const Path> reads) {
  for (const Path& file : reads)
    if (!file.empty()) identities_.insert(file_identity(file));
}

Result<> InputFiles::check_spared_by(std::span<const Path> writes, const Context& context) const {
  // An input that is missing is spared too, or a later job would read this one's output in its place.
  std::vector<Path> files = existing_outputs(writes, context);
  files.append_range(writes);
  for (const Path& file : files)
    if (identities_.contains(file_identity(file)))
      return fail(Errc::bad_option, "{}: is also an input; choose another name or folder for the output",
                  utf8(file));
  return {};
}

Result<> check_spares_inputs(const JobFiles& files, const Context& context) {
  InputFiles inputs;
  inputs.add(files.reads);
  return inputs.check_spared_by(files.writes, context);
}

}  // namespace oriel
