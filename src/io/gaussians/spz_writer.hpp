#pragma once

#include <string>

#include "oriel/result.hpp"
#include "scene/gaussians.hpp"

namespace oriel {

/// How far from the origin a centre can be along each axis. They are kept to 1/4096.
inline constexpr float spz_reach = 2047;

/// The bytes of an SPZ file of version 3, in the scene's own axes and order. Requires the centres to be
/// within reach, and each Gaussian's axes to be at right angles. Whatever else is out of the format's range
/// is clamped.
[[nodiscard]] Result<std::string> to_spz(const Gaussians& scene);

}  // namespace oriel
