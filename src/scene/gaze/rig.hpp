#pragma once

#include <optional>
#include <vector>

#include "oriel/gaze.hpp"
#include "oriel/result.hpp"
#include "scene/gaze/life.hpp"
#include "scene/gaze/solver.hpp"
#include "scene/posture.hpp"

// The eyes of a 3D model. Points and directions are in the model's frame at rest unless they say otherwise.

namespace oriel::gaze {

inline constexpr Reach usual_reach_deg{.side = 35, .up = 25, .down = 25};

struct RotatingEye {
  int node;
  vec3 pivot;    ///< In the node's frame.
  float side_x;  ///< 1 for the left eye and -1 for the right.
};

struct PaintedEye {
  int material;
  vec3 centre;
  /// The ways in which the texture's coordinates run, as unit vectors, along the head's +x and +y.
  vec2 along_x;
  vec2 along_y;
};

struct Rig {
  GazeOptions options;
  int head = -1;
  mat3 axes{1};             ///< Of the head's own frame.
  vec3 origin{0};           ///< Between the eyes.
  mat4 head_from_model{1};  ///< The inverse of the head node's place at rest.
  std::vector<RotatingEye> rotating;
  std::vector<PaintedEye> painted;
  std::optional<LookAt> look_at;  ///< From VRM.
  bool by_expression = false;     ///< Its expressions move the eyes, and the two lists are empty.
  Expression blink;
  Reach reach_deg = usual_reach_deg;
  float head_share = 0;

  [[nodiscard]] bool has_eyes() const { return by_expression || !rotating.empty() || !painted.empty(); }
};

/// Nothing if the model has neither eyes nor a head. Painted eyes each get a mesh and a material of their
/// own, whose textures clamp. Fails with Errc::bad_option if the options name what the model lacks.
[[nodiscard]] Result<std::optional<Rig>> rig_eyes(Model3d& model, const GazeOptions& options);

/// `target`, which is in the model's frame, from the eyes in the frame of the head as `posture` holds it.
/// Nothing if it is out of sight.
[[nodiscard]] std::optional<vec3> sighted(const Model3d& model, const Rig& rig, const Posture& posture,
                                          vec3 target);

/// Turns the head and the eyes, and shuts the lids. It overrides any animation of the eyes.
void apply_glance(const Model3d& model, const Rig& rig, const Glance& glance, Posture& posture);

}  // namespace oriel::gaze
