#pragma once

#include "job/project.hpp"
#include "output/job_files.hpp"

namespace oriel {

enum class FolderTakes : std::uint8_t { photos, any_source };

/// The same project, checked, with paths that count from the working folder and a shot for each photo of a
/// folder.
[[nodiscard]] Result<Project> resolved(Project project, const Monitor& monitor,
                                       FolderTakes takes = FolderTakes::photos);

/// The resolved project that a job stands for: its one input with its options laid over, if that is a
/// project, and otherwise a shot for each input.
[[nodiscard]] Result<Project> project_of(const Job& job, const Monitor& monitor,
                                         FolderTakes takes = FolderTakes::photos);

// These take a resolved project.

/// All that rendering it reads and writes. The project's own file comes first, if it has one.
[[nodiscard]] Result<JobFiles> files_of(const Project& project, const Path& output, const Context& context);

/// Whether every file that it names is there.
[[nodiscard]] Result<> check_files_exist(const Project& project);

/// What is to be saved as `file`, which must be none of the files that the project names.
[[nodiscard]] Result<std::string> text_to_save(const Project& project, const Path& file);

}  // namespace oriel
