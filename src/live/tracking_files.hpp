#pragma once

#include <vector>

#include "core/path.hpp"
#include "oriel/result.hpp"
#include "track/profile.hpp"
#include "track/trace.hpp"

namespace oriel {

/// oriel/profile.toml in the user's configuration folder.
[[nodiscard]] Path default_profile_path();

/// With an empty path: the user's own profile, or the defaults if none was saved.
[[nodiscard]] Result<Profile> load_profile(const Path& file = {});

/// Makes the file's folder if need be.
[[nodiscard]] Result<> save_profile(const Profile& profile, const Path& file = default_profile_path());

/// Whether the name ends as a trace's does.
[[nodiscard]] bool is_trace_name(const Path& file);

[[nodiscard]] Result<std::vector<Pose>> read_trace(const Path& file);

}  // namespace oriel
