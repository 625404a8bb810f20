#pragma once

#include <string_view>

#include "core/path.hpp"
#include "oriel/monitor.hpp"
#include "oriel/result.hpp"
#include "scene/gaussians.hpp"

namespace oriel {

/// Whether it is a .splat, an .spz, or a .ply whose header promises no faces.
[[nodiscard]] bool is_gaussian_file(const Path& file);

/// Holds the header against the limits before it reads the rest. Gaussians that are not numbers are left out
/// with a warning, and at least one remains.
[[nodiscard]] Result<Gaussians> read_gaussians(const Path& file, const Monitor& monitor = {});

/// The same for the bytes of a file of that name.
[[nodiscard]] Result<Gaussians> parse_gaussians(const Path& file, std::string_view bytes,
                                                const Monitor& monitor = {});

}  // namespace oriel
