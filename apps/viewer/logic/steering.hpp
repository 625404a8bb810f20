#pragma once

#include <optional>

#include "logic/desk.hpp"
#include "track/pose.hpp"

namespace oriel::viewer {

/// What the mouse and the keys did during one frame.
struct ManualInput {
  std::optional<vec2> pointer;  ///< If it moved: from (0, 0) at the window's top left to (1, 1).
  vec3 keys{0};                 ///< Held down, from -1 to 1 along each axis.
  float wheel = 0;              ///< Notches towards the glass.
  bool go_home = false;

  [[nodiscard]] bool any() const { return pointer || keys != vec3(0) || wheel != 0 || go_home; }
};

/// Moves the viewpoint by hand, and passes it between the hands, a tracker and another program without a
/// jump.
class Steering {
 public:
  /// In the pane's frame. `tracked` is in the monitor's, and `sent_m` in the room's. The last that there is
  /// has the viewpoint.
  [[nodiscard]] Viewpoint step(const ManualInput& manual, const std::optional<Viewpoint>& tracked,
                               const Pane& pane, float rest_m, float ipd_m, float elapsed_s,
                               std::optional<vec3> sent_m = {});

 private:
  vec3 aim_{0};  ///< x and y from -1 to 1 over the hands' reach; z is the logarithm of the distance's factor.
  vec3 hand_{0};  ///< Follows the aim.
  Viewpoint last_tracked_;
  float tracked_share_ = 0;
  vec3 sent_m_{0};  ///< Follows what was last sent.
  float sent_share_ = 0;
};

/// How the viewpoint moves with nobody there.
struct Wander {
  float size = 0;  ///< 0 while somebody is.
  double after_s = 0;
  double clock_s = 0;  ///< Windows that share it move as one.
};

/// Takes the viewpoint over when nobody has had it for a while, and hands it back without a jump.
class Wanderer {
 public:
  /// In the pane's frame.
  [[nodiscard]] Viewpoint step(const Viewpoint& steered, const Wander& wander, const Pane& pane, float rest_m,
                               float elapsed_s);

 private:
  double alone_s_ = 0;
  float size_ = 0;
  float share_ = 0;
};

/// `value` after it has had `elapsed_s` to close on `goal`. It arrives, so that drawing can stop.
[[nodiscard]] float glided(float value, float goal, float near_enough, float lag_s, float elapsed_s);

}  // namespace oriel::viewer
