#pragma once

#include <cstddef>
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

/// What the eyes of a character, or of the people in a photo, follow. A photo takes only the target, the seed
/// and the marks.
struct GazeOptions {
  std::optional<GazeTarget> target{};  ///< Default: the viewer for a model with eyes.
  Vec3 point_m{};                      ///< In the screen's frame.

  std::optional<EyeKind> kind{};  ///< Default: what the model has, and rotating if it has both.
  std::vector<std::string> eye_nodes{};
  std::string head_node{};
  std::vector<std::string> pupil_materials{};
  std::optional<Vec3> forward{};  ///< Where the eyes look at rest, in the model's frame.

  /// Default: as far as the irises stay in sight, up to 35 to the side and 25 up and down.
  std::optional<gaze::Reach> reach_deg{};
  gaze::PaintedEyes painted{};
  // In the model's own units.
  std::optional<float> least_depth{};
  std::optional<float> greatest_distance{};

  std::optional<bool> converge{};     ///< Each eye is solved on its own. Default: those that rotate.
  bool vrm_ranges = false;            ///< Follow the file's range maps, which do not meet the viewer's eye.
  std::optional<float> head_share{};  ///< Of the turn. Default: none, or 0.6 with no eyes to move.
  bool blinks = true;
  int seed = 0;

  /// Eyes in a photo, in place of those of the faces that would be found. Each has four points in any order:
  /// its corners and the middle of each lid, in shares of the photo from its top left corner. Each two eyes
  /// in turn move together.
  std::vector<Vec2> marks{};
  static constexpr std::size_t marks_per_eye = 4;

  /// The eyes in a photo follow only then.
  [[nodiscard]] bool is_asked_for() const { return target ? target != GazeTarget::off : !marks.empty(); }
};

}  // namespace oriel
