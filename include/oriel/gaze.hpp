#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "oriel/motion.hpp"

namespace oriel {

namespace gaze {

/// How far an eye may go to either side, up and down.
struct Reach {
  float side;
  float up;
  float down;
};

/// Eyes whose pupil is a texture that slides.
struct PaintedEyes {
  float head_radius = 0.3f;  ///< From the head's centre to the eyes, in the target's units.
  Reach reach{.side = 0.2f, .up = 0.15f, .down = 0.2f};
  Vec2 rest{};
};

}  // namespace gaze

enum class GazeTarget : std::uint8_t { viewer, mouse, point, off };
enum class EyeKind : std::uint8_t { rotating, painted };

/// What the eyes of a character, or of the people in a photo, follow. A photo takes only the target and the
/// seed.
struct GazeOptions {
  std::optional<GazeTarget> target{};  ///< Default: the viewer for a model with eyes.
  Vec3 point_m{};                      ///< In the screen's frame.

  std::optional<EyeKind> kind{};  ///< Default: what the model has, and rotating if it has both.
  std::vector<std::string> eye_nodes{};
  std::string head_node{};
  std::vector<std::string> pupil_materials{};
  std::optional<Vec3> forward{};  ///< Where the eyes look at rest, in the model's frame.

  gaze::Reach reach_deg{.side = 35, .up = 25, .down = 25};
  gaze::PaintedEyes painted{};
  // In the model's own units.
  std::optional<float> least_depth{};
  std::optional<float> greatest_distance{};

  std::optional<bool> converge{};     ///< Each eye is solved on its own. Default: those that rotate.
  bool vrm_ranges = false;            ///< Follow the file's range maps, which do not meet the viewer's eye.
  std::optional<float> head_share{};  ///< How much of the turn the head makes. Default: none.
  bool blinks = true;
  int seed = 0;

  /// The eyes in a photo follow only then.
  [[nodiscard]] bool is_asked_for() const { return target && target != GazeTarget::off; }
};

}  // namespace oriel
