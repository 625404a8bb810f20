#pragma once

#include <vector>

#include "io/web/glb.hpp"
#include "source/photo/portrait.hpp"

namespace oriel {

/// The people of a portrait, as `PersonExtras` in web/src/format.ts. The parts of each eye are added to
/// `pictures`.
[[nodiscard]] GlbJson people_json(const Portrait& portrait, const PhotoInWindow& placed, vec2 glass_m,
                                  std::vector<Image<Rgba8>>& pictures);

}  // namespace oriel
