#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/path.hpp"
#include "oriel/monitor.hpp"
#include "scene/gaze/rig.hpp"
#include "scene/light.hpp"
#include "scene/room.hpp"

namespace oriel {

enum class Placement : std::uint8_t {
  fit,    ///< Scaled into a lit box whose opening is the glass.
  bust,   ///< The same for the head and shoulders of a model with eyes.
  as_is,  ///< The model's coordinates are metres in the screen's frame, and nothing is added.
};

struct ModelOptions {
  Placement place = Placement::fit;  ///< builtin:box and builtin:void place themselves.
  std::optional<Rgba8> background;   ///< The colour of the box, or without one of all that is empty.
  std::string animation;             ///< A name, a number from 1, or "none". Default: the first.
  float turn_deg = 0;                ///< About the upright, towards the viewer's right.
  GazeOptions gaze;
};

/// Where a model stands behind a glass of some size.
struct Setting {
  mat4 world_from_model{1};
  std::optional<Room> room;
};

/// A model and how it is shown.
struct Exhibit {
  std::shared_ptr<Model3d> model;
  const Animation* animation = nullptr;
  std::optional<gaze::Rig> rig;  ///< Only if its eyes are to follow something.
  std::function<Setting(vec2 glass_m)> setting;
  Lighting lighting;
  std::vector<Path> files;  ///< All that it was read from. None if built in.
};

/// Whether `input` names a 3D model, by its extension, or starts with "builtin:". Opens nothing.
[[nodiscard]] bool is_model_name(const Path& input);

/// Each with its prefix, as in "builtin:box". The first is the one to show when none is asked for.
[[nodiscard]] std::vector<std::string> builtin_names();

/// Reads a model, or makes a built-in scene, and finds its eyes and its place. Needs no GPU.
[[nodiscard]] Result<Exhibit> open_exhibit(const Path& input, const ModelOptions& options,
                                           const Monitor& monitor = {});

}  // namespace oriel
