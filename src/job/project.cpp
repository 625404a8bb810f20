#include "job/project.hpp"

#include "core/csv.hpp"

namespace oriel {
namespace {

/// With each key in its one spelling, and each value known to be good.
Result<Settings> checked_settings(const Settings& settings) {
  Settings plain;
  for (const auto& [key, setting] : settings)
    if (!plain.emplace(column_name(key), setting).second)
      return fail(Errc::bad_option, "{} is given twice; remove one", column_name(key));
  Job scratch;
  ORIEL_CHECK(set_settings(scratch, plain));
  return plain;
}

bool mean_the_same(const Settings& a, const Settings& b) {
  Job first;
  Job second;
  return set_settings(first, a) && set_settings(second, b) &&
         given_options(first, command::render) == given_options(second, command::render);
}

Result<> join_clip_options(ProjectShot& shot, Settings& whole, bool is_alone) {
  for (const auto& [key, setting] : Settings(shot.options)) {
    if (scope_of(key, setting) != Scope::clip) continue;
    const Settings own{{key, setting}};
    Settings joined = without_overridden(whole, own);
    const bool replaces = joined.size() < whole.size();
    joined[key] = setting;
    if (replaces && !is_alone && !mean_the_same(joined, whole))
      return fail(
          Errc::bad_option,
          "this shot's {} differs from what the rest of the clip has; set it once, above the first [[shot]]",
          key);
    whole = std::move(joined);
    shot.options.erase(key);
  }
  return {};
}

Result<> check_shot(const Project& project, const ProjectShot& shot) {
  if (shot.input.empty())
    return fail(Errc::bad_option, "this shot has no input; add a line such as input = \"photo.jpg\"");
  if (is_project_name(shot.input))
    return fail(Errc::bad_option, "{}: a project cannot be a shot; copy its shots in, or render it alone",
                utf8(shot.input));
  ORIEL_TRY(const Job job, job_of_shot(project, shot));
  if (!job.path.empty() && !shot.keys.empty())
    return fail(Errc::bad_option, "this shot has both keys and a path; remove one");
  return check_options(job, command::render);
}

void change_paths(Settings& settings, const std::function<Path(const Path&)>& change) {
  for (auto& [key, setting] : settings)
    if (const Result<const Option*> option = option_for_key(key);
        option && is_path(setting, (*option)->value))
      setting = utf8(change(path_of(std::get<std::string>(setting))));
}

void change_paths(std::vector<Overlay>& overlays, const std::function<Path(const Path&)>& change) {
  for (Overlay& overlay : overlays)
    if (!overlay.picture.empty()) overlay.picture = change(overlay.picture);
}

}  // namespace

std::string place_of(const Project& project, const ProjectShot& shot) {
  return project.file.empty() || shot.line == 0 ? ""
                                                : formatted("{}, line {}: ", utf8(project.file), shot.line);
}

Result<Project> checked(Project project) {
  const std::string name = project.file.empty() ? "the project" : utf8(project.file);
  if (project.shots.empty())
    return fail(Errc::bad_option, "{}: has no shot; add a line [[shot]], and under it input = \"photo.jpg\"",
                name);
  if (project.shots.size() > most_shots)
    return fail(Errc::too_large, "{}: has {} shots, past the limit of {}; split it", name,
                project.shots.size(), most_shots);
  const Result<Settings> whole = checked_settings(project.options);
  if (!whole) return fail(whole.error().code, "{}: {}", name, whole.error().message);
  project.options = *whole;
  for (ProjectShot& shot : project.shots) {
    ORIEL_TRY(shot.options, placed(checked_settings(shot.options), project, shot));
    ORIEL_CHECK(placed(join_clip_options(shot, project.options, project.shots.size() == 1), project, shot));
  }
  for (const ProjectShot& shot : project.shots) ORIEL_CHECK(placed(check_shot(project, shot), project, shot));
  return project;
}

Project with_paths(Project project, const std::function<Path(const Path&)>& change) {
  change_paths(project.options, change);
  change_paths(project.overlays, change);
  for (ProjectShot& shot : project.shots) {
    if (!shot.input.empty() && !is_builtin_name(shot.input)) shot.input = change(shot.input);
    change_paths(shot.options, change);
    change_paths(shot.overlays, change);
    for (Repair& repair : shot.repairs)
      for (Mark& mark : repair.marks)
        if (!mark.mask.file.empty()) mark.mask.file = change(mark.mask.file);
  }
  return project;
}

Result<Project> with_job(Project project, const Job& job) {
  if (job.path.empty() && job.scene.window.trace)
    return fail(Errc::bad_option,
                "a project cannot hold a trace that is in memory; give its file as the path");
  if (job.load.matte.pixels)
    return fail(Errc::bad_option, "a project cannot hold a matte that is in memory; give its file");
  ORIEL_TRY(project, checked(std::move(project)));
  Settings given = settings_of(job);
  if (project.shots.size() > 1) given.erase("sequence");
  project.options = without_overridden(std::move(project.options), given);
  project.options.merge(given);
  (project.shots.size() == 1 ? project.shots.front().overlays : project.overlays)
      .append_range(job.scene.overlays);
  for (ProjectShot& shot : project.shots) {
    if (shot.keys.empty() && job.path.empty()) shot.keys = job.scene.keys;
    shot.repairs.append_range(job.load.repairs);
  }
  return checked(std::move(project));
}

bool is_sequence(const Project& project) {
  const auto asked = project.options.find("sequence");
  return project.shots.size() > 1 || (asked != project.options.end() && asked->second == Setting(true));
}

Settings inherited_by(const Project& project, const ProjectShot& shot) {
  Settings inherited = without_overridden(project.options, shot.options);
  if (!shot.keys.empty()) inherited.erase("path");
  if (is_sequence(project))
    std::erase_if(inherited,
                  [](const auto& entry) { return scope_of(entry.first, entry.second) == Scope::sound; });
  return inherited;
}

Result<Job> job_of_shot(const Project& project, const ProjectShot& shot, const Settings& inherited) {
  Job job{.inputs = {shot.input}};
  ORIEL_CHECK(set_settings(job, inherited));
  ORIEL_CHECK(set_settings(job, shot.options));
  job.scene.keys = shot.keys;
  job.load.repairs = shot.repairs;
  job.scene.overlays.append_range(shot.overlays);
  job.scene.overlays.append_range(project.overlays);
  job.sequence.joins = is_sequence(project);
  return job;
}

}  // namespace oriel
