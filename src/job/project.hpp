#pragma once

#include "job/settings.hpp"

// From a project to the job of each shot, and from a job to a project. Nothing here opens a file.

namespace oriel {

inline constexpr std::size_t most_shots = 10'000;

[[nodiscard]] inline bool is_project_name(const Path& input) { return extension_of(input) == ".toml"; }

/// Such as "show.toml, line 7: ", to go before a message. Empty for a shot that was not read from a file.
[[nodiscard]] std::string place_of(const Project& project, const ProjectShot& shot);

/// The result, with that place before its error.
template <class T>
[[nodiscard]] Result<T> placed(Result<T> result, const Project& project, const ProjectShot& shot) {
  if (!result && result.error().code != Errc::cancelled)
    result.error().message.insert(0, place_of(project, shot));
  return result;
}

/// Checks every option, and moves those that a clip has only once from the shots to the whole.
[[nodiscard]] Result<Project> checked(Project project);

/// With `change` applied to every path that it holds, but for its own.
[[nodiscard]] Project with_paths(Project project, const std::function<Path(const Path&)>& change);

/// With the options of a job in place of its own for the whole. The paths of both must count from one folder.
[[nodiscard]] Result<Project> with_job(Project project, const Job& job);

// These take a project that is `checked`.

/// If not, its one shot is rendered exactly as the same command line would be.
[[nodiscard]] bool is_sequence(const Project& project);

/// The options of the whole that a shot does not replace.
[[nodiscard]] Settings inherited_by(const Project& project, const ProjectShot& shot);

/// Without an output. `inherited` is some or all of what `inherited_by` gives.
[[nodiscard]] Result<Job> job_of_shot(const Project& project, const ProjectShot& shot,
                                      const Settings& inherited);
[[nodiscard]] inline Result<Job> job_of_shot(const Project& project, const ProjectShot& shot) {
  return job_of_shot(project, shot, inherited_by(project, shot));
}

}  // namespace oriel
