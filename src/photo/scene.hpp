#pragma once

#include "oriel/scene.hpp"
#include "photo/photo.hpp"

// What the commands use of a scene beyond its public face: keyframes, several eyes, and depth.

namespace oriel {

struct Scene::Impl {
  Shot shot;
  Effects effects;
  PhotoLayers layers;
  std::vector<std::filesystem::path> files;  ///< The photo's.

  /// One view of a frame, on a target of about the shot's shape. `phase` is as for `Shot::view`.
  [[nodiscard]] Result<> draw(double phase, double fps, const Tile& tile, ImageView<Rgba8> target) const;
};

/// With the photo's own subject. Eyes that were given in metres pass through `check_slide`.
[[nodiscard]] Result<Shot> plan_shot(const Photo& photo, ShotOptions options, const Monitor& monitor);

[[nodiscard]] Result<Scene> prepare(const Photo& photo, const Shot& shot, const Effects& effects,
                                    const LayerOptions& options, Backend backend, const Monitor& monitor);

}  // namespace oriel
