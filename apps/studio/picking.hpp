#pragma once

#include "engine/scene.hpp"

// Points of a photo, in shares from its top left corner.

namespace oriel::studio {

/// A point on the subject, at the subject's depth. A project that names it is framed alike whether or not
/// faces can be found.
[[nodiscard]] Result<vec2> point_on_subject(const Source& source, const Context& context);

/// What a photo's scene shows at `share` of its frame.
[[nodiscard]] Result<vec2> point_under(const Scene& scene, double time_s, vec2 share);

}  // namespace oriel::studio
