#include "live/tracking_files.hpp"

#include <cstdlib>

#include "core/limits.hpp"
#include "core/text_file.hpp"
#include "io/input_file.hpp"

namespace oriel {
namespace {

Result<std::string> read_text_up_to(const Path& file, std::uintmax_t most_bytes, std::string_view kind) {
  std::error_code unknown;
  if (const std::uintmax_t size = std::filesystem::file_size(file, unknown); !unknown && size > most_bytes)
    return fail(Errc::too_large, "{}: is past the limit of {} MB for a {}; give a shorter one", utf8(file),
                most_bytes / 1'000'000, kind);
  return read_bytes(file);
}

}  // namespace

Path default_profile_path() {
  const auto folder_in = [](const char* variable) {
    const char* value = std::getenv(variable);
    return Path(value != nullptr ? value : "");
  };
  Path folder = folder_in("XDG_CONFIG_HOME");
  if (folder.empty()) folder = folder_in("APPDATA");
  if (folder.empty()) folder = folder_in("HOME") / ".config";
  return folder / "oriel" / "profile.toml";
}

Result<Profile> load_profile(const Path& file) {
  const Path chosen = file.empty() ? default_profile_path() : file;
  const Result<std::string> text = read_text_up_to(chosen, limits::profile_bytes, "profile");
  if (text) return parse_profile(*text, utf8(chosen));
  if (file.empty() && text.error().code == Errc::not_found) return Profile();
  return std::unexpected(text.error());
}

Result<> save_profile(const Profile& profile, const Path& file) {
  const std::string text = format_profile(profile);
  ORIEL_CHECK(parse_profile(text, utf8(file)));  // One that cannot be loaded would stop every later run.
  std::error_code found_by_create;
  std::filesystem::create_directories(file.parent_path(), found_by_create);
  return write_text(file, text);
}

bool is_trace_name(const Path& file) { return extension_of(file) == ".csv" || extension_of(file) == ".tsv"; }

Result<std::vector<Pose>> read_trace(const Path& file) {
  ORIEL_TRY(const std::string text, read_text_up_to(file, limits::trace_bytes, "trace"));
  return parse_trace(text, utf8(file));
}

}  // namespace oriel
