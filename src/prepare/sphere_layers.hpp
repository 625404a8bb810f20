#pragma once

#include <span>

#include "prepare/prepare.hpp"
#include "scene/panorama.hpp"
#include "scene/sphere_scene.hpp"

namespace oriel {

struct SphereOptions {
  float reach_m = 0;  ///< How far the eye will go from the origin.
  /// Directions from the origin, a few degrees apart, of all that will be seen. Default: everything.
  std::span<const vec3> seen;
  Fill fill = Fill::patches;
  Inpaint inpaint;                 ///< Required for Fill::learned.
  SeenElsewhere seen_elsewhere{};  ///< May be empty. It takes the pixels of the panorama.
};

/// Finds a panorama's edges, mattes them, fills in behind them and meshes the result. Fails as `prepare`
/// does.
[[nodiscard]] Result<SphereScene> prepare_sphere(const Panorama& panorama, const SphereOptions& options,
                                                 const Monitor& monitor = {});

}  // namespace oriel
