#pragma once

#include <optional>

#include "track/face.hpp"
#include "track/pose.hpp"
#include "track/profile.hpp"
#include "track/smoothing.hpp"

namespace oriel {

/// What one picture says of a head, in the camera's frame (see `screen_from_camera`). A picture has no scale,
/// so lengths are shares of the distance from the camera to the eyes.
struct HeadShape {
  vec3 towards_sockets;  ///< To the middle of the eyes' four corners; of length 1.
  vec3 towards_pupils;
  vec3 across;  ///< From the left eye to the right; of length 1.
  float skull_size;
  float pupil_spacing;
  float iris_diameter;
  float left_open;
  float right_open;
};

[[nodiscard]] HeadShape measure_head(const Face& face, const Lens& lens);

/// Turns one person's face, picture after picture, into steady eyes in the screen's frame.
///
/// The pupils set the scale, but they are noisy and they hide in a blink. So each picture's distance comes
/// from the bony part of the mesh, and the pupils only teach, over seconds, how large that is.
class HeadFilter {
 public:
  /// Times must rise.
  [[nodiscard]] Pose next(const HeadShape& head, double time_s, const Profile& profile);

  /// From the irises, which are much the same size in everyone.
  [[nodiscard]] float measured_ipd_mm() const;

 private:
  /// A weighted mean that forgets once it is sure.
  struct Learned {
    float value;
    float weight = 0.02f;

    void add(float sample, float sample_weight);
  };

  struct Filters {
    OneEuro<vec2> bearing;
    OneEuro<float> log_distance;
    OneEuro<vec3> across;
    vec2 pupil_offset;  ///< From the sockets, in skull sizes.
    double time_s;
  };

  static constexpr float iris_mm = 11.7f;

  Learned spacing_per_skull_{1.04f};
  Learned iris_per_spacing_{iris_mm / default_ipd_mm};
  std::optional<Filters> filters_;
};

}  // namespace oriel
