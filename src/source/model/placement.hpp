#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/path.hpp"
#include "oriel/monitor.hpp"
#include "oriel/scene_options.hpp"
#include "scene/gaze/rig.hpp"
#include "scene/light.hpp"
#include "scene/room.hpp"

namespace oriel {

/// Where a model stands behind a glass of some size.
struct ModelPlacement {
  mat4 world_from_model{1};
  std::optional<Room> room;  ///< It is there even if its walls are not drawn.
};

/// A model and how it is shown.
struct ModelScene {
  std::shared_ptr<Model3d> model;
  const Animation* animation = nullptr;
  std::optional<gaze::Rig> rig;  ///< Only if its eyes are to follow something.
  std::function<ModelPlacement(vec2 glass_m)> placement;
  Lighting lighting;
  std::vector<Path> files;  ///< All that it was read from. None if built in.
};

/// Whether `input` names a 3D model, by its extension, or starts with "builtin:". Opens nothing.
[[nodiscard]] bool is_model_name(const Path& input);

/// Each with its prefix, as in "builtin:box". The first is the one to show when none is asked for.
[[nodiscard]] std::vector<std::string> builtin_names();

/// Reads a model, or makes a built-in scene.
[[nodiscard]] Result<ModelScene> read_model_scene(const Path& input, const Monitor& monitor);

/// The one that `ModelOptions::animation` names. Null for none.
[[nodiscard]] Result<const Animation*> chosen_animation(const std::vector<Animation>& all,
                                                        const std::string& choice, const Path& input);

/// Chooses the scene's animation, and finds its eyes, its place and its lights. Needs no GPU.
[[nodiscard]] Result<> arrange(ModelScene& scene, const Path& input, const SceneOptions& options,
                               const Monitor& monitor);

}  // namespace oriel
