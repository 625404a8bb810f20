#include "job/project_files.hpp"

#include "core/text_file.hpp"
#include "io/input_file.hpp"
#include "job/batch.hpp"
#include "job/project_text.hpp"
#include "job/render.hpp"
#include "source/depth/depth_choice.hpp"
#include "source/gaussians/gaussians.hpp"
#include "source/model/placement.hpp"
#include "source/registry.hpp"

namespace oriel {
namespace {

constexpr std::int64_t most_project_bytes = 20'000'000;

Result<Project> read_project(const Path& file) {
  ORIEL_TRY(const std::string text, read_bytes(file, most_project_bytes + 1));
  if (std::ssize(text) > most_project_bytes)
    return fail(Errc::too_large,
                "{}: is past the limit of {} MB for a project; keep long keyframes in a file for path",
                utf8(file), most_project_bytes / 1'000'000);
  return parse_project(text, file);
}

Project from_working_folder(const Project& project) {
  return with_paths(project, [&](const Path& path) { return project.file.parent_path() / path; });
}

/// As a file manager sorts: whatever the letters' case, and with 2 before 10.
std::string sorting_name(const Path& file) {
  constexpr std::size_t width = 20;
  const std::string name = lower_case(utf8(file.filename()));
  std::string padded;
  for (std::size_t at = 0; at < name.size();) {
    const std::size_t digits = std::min(name.find_first_not_of("0123456789", at), name.size()) - at;
    if (digits > 0) padded.append(width - std::min(digits, width), '0');
    padded += name.substr(at, std::max<std::size_t>(digits, 1));
    at += std::max<std::size_t>(digits, 1);
  }
  return padded;
}

Result<std::vector<Path>> slides_in(const Path& folder, const Monitor& monitor) {
  ORIEL_TRY(std::vector<Path> photos, inputs_in(folder));
  std::ranges::stable_sort(photos, {}, sorting_name);
  std::error_code listed_already;
  for (const auto& entry : std::filesystem::directory_iterator(folder, listed_already)) {
    if (!is_video_name(entry.path())) continue;
    monitor.note(
        formatted("{}: its videos are left out; name those that belong in the sequence", utf8(folder)));
    break;
  }
  return photos;
}

/// Photos, videos, models and Gaussians, without the depth maps and textures that belong to those.
Result<std::vector<Path>> sources_in(const Path& folder) {
  const Result<std::vector<Path>> photos = inputs_in(folder);
  std::vector<Path> sources = photos.value_or(std::vector<Path>());
  std::set<Path> textures;
  std::error_code listed_already;
  for (const auto& entry : std::filesystem::directory_iterator(folder, listed_already)) {
    const Path& file = entry.path();
    if (utf8(file.filename()).starts_with('.') || !entry.is_regular_file(listed_already)) continue;
    const bool is_model = is_gaussian_file(file) || is_model_name(file);
    if (is_model || is_video_name(file)) sources.push_back(file);
    if (!is_model) continue;
    for (const Path& part : files_read_for(file, {}, {}))
      if (part != file) textures.insert(resolved_path(part));
  }
  if (sources.empty()) return photos;
  sources = without_depth_maps(std::move(sources));
  std::erase_if(sources, [&](const Path& file) { return textures.contains(resolved_path(file)); });
  std::ranges::sort(sources);
  std::ranges::stable_sort(sources, {}, sorting_name);
  return sources;
}

/// From the working folder's point of view to that of `folder`. An absolute path that leads out of it stays.
Path seen_from(const Path& folder, const Path& path) {
  // Only the folders' links are followed, since a photo's depth map lies beside the name that was given.
  Path whole = resolved_path(path.has_parent_path() ? path.parent_path() : ".") / path.filename();
  const Path relative = whole.lexically_relative(folder);
  if (relative.empty()) return whole;
  if (path.is_absolute() && *relative.begin() == "..") return path;
  // A plain spelling that leads to the same place keeps the links that the user chose.
  const Path plain = std::filesystem::absolute(path).lexically_normal().lexically_relative(folder);
  return resolved_path(folder / plain) == resolved_path(path) ? plain : relative;
}

Result<> check_paths_exist(const Project& project) {
  Result<> found;
  std::ignore = with_paths(project, [&](const Path& path) {
    if (found) found = read_bytes(path, 1).transform([](const std::string&) {});
    return path;
  });
  return found;
}

}  // namespace

Result<Project> resolved(Project project, const Monitor& monitor, FolderTakes takes) {
  project = from_working_folder(project);
  for (const ProjectShot& shot : std::exchange(project.shots, {})) {
    if (std::error_code seen_when_reading; !std::filesystem::is_directory(shot.input, seen_when_reading)) {
      project.shots.push_back(shot);
      continue;
    }
    ORIEL_TRY(const std::vector<Path> photos,
              placed(takes == FolderTakes::photos ? slides_in(shot.input, monitor) : sources_in(shot.input),
                     project, shot));
    for (const Path& photo : photos) project.shots.emplace_back(shot).input = photo;
    if (project.shots.size() > most_shots) break;
  }
  return checked(std::move(project));
}

Result<Project> project_of(const Job& job, const Monitor& monitor, FolderTakes takes) {
  Project project;
  if (job.inputs.size() == 1 && is_project_name(job.inputs.front())) {
    ORIEL_TRY(project, read_project(job.inputs.front()));
  } else {
    for (const Path& input : without_depth_maps(job.inputs)) project.shots.push_back({.input = input});
  }
  ORIEL_TRY(project, resolved(std::move(project), monitor, takes));
  return with_job(std::move(project), job);
}

Result<JobFiles> files_of(const Project& project, const Path& output, const Context& context) {
  JobFiles files;
  if (!project.file.empty()) files.reads.push_back(project.file);
  // Also those of the whole that no shot takes, such as the music.
  std::ignore = with_paths(project, [&](const Path& path) { return files.reads.emplace_back(path); });
  for (std::size_t i = 0; i < project.shots.size(); ++i) {
    const ProjectShot& shot = project.shots[i];
    ORIEL_TRY(Job job, job_of_shot(project, shot));
    const bool debugs_apart = is_sequence(project) && std::exchange(job.debug_layers, false);
    const JobFiles own = files_of(job, shot.input, output, context);
    files.reads.append_range(own.reads);
    if (i == 0) files.writes = own.writes;
    if (debugs_apart) files.writes.append_range(debug_picture_names(name_for_shot(files.writes.front(), i)));
  }
  return files;
}

Result<> check_files_exist(const Project& project) {
  // The folder of models is made when it is needed.
  const auto needed = [](Settings settings) {
    settings.erase("model_dir");
    return settings;
  };
  for (ProjectShot shot : project.shots) {
    shot.options = needed(shot.options);
    ORIEL_CHECK(placed(check_paths_exist({.shots = {shot}}), project, shot));
  }
  Project whole = project;
  whole.shots.clear();
  whole.options = needed(project.options);
  return check_paths_exist(whole);
}

Result<std::string> text_to_save(const Project& project, const Path& file) {
  if (!is_project_name(file)) return fail(Errc::bad_option, "{}: a project's name ends in .toml", utf8(file));
  const Path folder = resolved_path(file.has_parent_path() ? file.parent_path() : ".");
  JobFiles files{.writes = {file}};
  const Project moved = with_paths(
      project, [&](const Path& path) { return seen_from(folder, files.reads.emplace_back(path)); });
  ORIEL_CHECK(check_spares_inputs(files));
  return format_project(moved);
}

Result<Project> load_project(const Path& file) {
  ORIEL_TRY(Project project, read_project(file));
  // Its paths are read later, when the caller may have changed its folder.
  project.file = std::filesystem::absolute(file);
  return project;
}

Result<> save_project(const Project& project, const Path& file) {
  // By way of the working folder, so that what was relative stays so.
  std::error_code seen_when_writing;
  const Path own_folder = std::filesystem::proximate(
      project.file.has_parent_path() ? project.file.parent_path() : ".", seen_when_writing);
  ORIEL_TRY(const std::string text,
            text_to_save(with_paths(project, [&](const Path& path) { return own_folder / path; }), file));
  return write_text(file, text);
}

}  // namespace oriel
