#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "scene/gaze/solver.hpp"

namespace oriel {

enum class GazeTarget : std::uint8_t { viewer, mouse, point, off };
enum class EyeKind : std::uint8_t { rotating, painted };

struct GazeOptions {
  std::optional<GazeTarget> target;  ///< Default: the viewer for a model with eyes.
  vec3 point_m{0};                   ///< In the screen's frame.

  std::optional<EyeKind> kind;  ///< Default: what the model has, and rotating if it has both.
  std::vector<std::string> eye_nodes;
  std::string head_node;
  std::vector<std::string> pupil_materials;
  std::optional<vec3> forward;  ///< Where the eyes look at rest, in the model's frame.

  gaze::Reach reach_deg{.side = 35, .up = 25, .down = 25};
  gaze::PaintedEyes painted;
  /// In the model's own units.
  std::optional<float> least_depth;
  std::optional<float> greatest_distance;
  std::optional<bool> converge;     ///< Each eye is solved on its own. Default: those that rotate.
  bool vrm_ranges = false;          ///< Follow the file's range maps, which do not meet the viewer's eye.
  std::optional<float> head_share;  ///< How much of the turn the head makes. Default: none.
  bool blinks = true;
  int seed = 0;

  /// The eyes in a photo follow only then.
  [[nodiscard]] bool is_asked_for() const { return target && target != GazeTarget::off; }
};

}  // namespace oriel
