#pragma once

#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <optional>

#include "oriel/image.hpp"
#include "oriel/motion.hpp"
#include "oriel/result.hpp"

// Space is in metres and right-handed: +x right, +y up, looking along -z. The photo was taken from the
// origin. Depth is kept as inverse depth w = 1 / -z, in which parallax is linear and the sky is zero.

namespace oriel {

using glm::mat3;
using glm::vec2;
using glm::vec3;

[[nodiscard]] inline vec2 extent_of(Size size) { return {size.width, size.height}; }
[[nodiscard]] inline vec2 perpendicular(vec2 v) { return {-v.y, v.x}; }
[[nodiscard]] inline vec2 vector_of(Vec2 point) { return {point.x, point.y}; }
[[nodiscard]] inline vec3 vector_of(Vec3 point) { return {point.x, point.y, point.z}; }
[[nodiscard]] inline std::optional<vec2> vector_of(std::optional<Vec2> point) {
  return point.transform([](Vec2 set) { return vector_of(set); });
}

/// Where a frame of any size is seen from, whatever it shows.
struct Camera {
  vec3 eye_m{0};
  Look look;
  Projection projection = Projection::perspective;  ///< An equirectangular frame holds the whole sphere.
  float fov_deg = 90;                               ///< Horizontal. Perspective only.
  /// Perspective only: the tangents, right and up, at the frame's centre. Not zero in an off-axis frustum.
  vec2 shear{0};
  /// In a panorama, one eye of a pair stands this far to the right of `eye_m`: right of the frame in
  /// perspective, and right of each ray in an equirectangular frame, which is omnidirectional stereo. There
  /// it fades with the cosine of the latitude, so that both eyes agree at the poles.
  float eye_offset_m = 0;
  std::optional<float> aspect;  ///< Width over height of what the frame covers. Default: the frame's own.
  float inverse_focus = 0;      ///< In 1/m, of the plane that stays still and sharp; 0 is infinity.
};

/// The tangents from the centre of a perspective frame to its edges.
[[nodiscard]] vec2 half_tangents(const Camera& camera, Size frame);
/// The angle across twice that tangent.
[[nodiscard]] float fov_deg_of(float half_tangent);
/// The columns are a camera's right, up and back.
[[nodiscard]] mat3 world_from_view(const Look& look);

/// A pinhole camera's pixel grid. Pixel centres are at whole numbers, and y runs down.
struct Lens {
  vec2 focal_px{1};
  vec2 centre_px{0};
};

[[nodiscard]] Lens centred_lens(Size size, float focal_px);
[[nodiscard]] float focal_length_px(int width_px, float fov_deg);
/// Horizontal: that of an ordinary lens, which sees 60 degrees on the long side.
[[nodiscard]] float usual_fov_deg(Size photo);

/// The same camera after its picture is resized from `from` to `to`.
[[nodiscard]] Lens resized(const Lens& lens, Size from, Size to);
/// The same camera after `corner_px` becomes the first pixel.
[[nodiscard]] Lens cropped(const Lens& lens, vec2 corner_px);
/// The pixel of `to` that looks the same way as `pixel` of `from`.
[[nodiscard]] inline vec2 same_pixel(const Lens& from, const Lens& to, vec2 pixel) {
  return (pixel - from.centre_px) / from.focal_px * to.focal_px + to.centre_px;
}

/// A perspective camera in the terms that suit a photo: in a frame's pixels, with a lens that stays the same
/// while the frustum is sheared and scaled to hold the focus plane still, as a window pane would.
struct View {
  vec3 eye_m{0};
  Look look;
  float inverse_focus = 0;  ///< In 1/m; 0 focuses on infinity.
  Lens lens;                ///< Of the frame.
  float photo_x_m = 0;      ///< Where the photo was taken, if it is the right eye of a pair.
};

[[nodiscard]] View view_of(const Camera& camera, Size frame);
[[nodiscard]] Camera camera_of(const View& view, Size frame);

/// A span of inverse depth, in 1/m.
struct InverseDepthRange {
  float farthest = 0;
  float nearest = 0;

  [[nodiscard]] float span() const { return nearest - farthest; }
};

/// Rays converge on the eye, so a plane is drawn only while it keeps this share of its distance from the
/// origin.
inline constexpr float least_spread = 0.05f;

/// Fails with Errc::bad_option if the eye has gone past the focus plane or the whole scene.
/// The functions below require a view that passes.
[[nodiscard]] Result<> check_view(const View& view, InverseDepthRange depth);

/// A view ray as the photo sees it: a straight line in inverse depth, under any rotation.
struct EpipolarLine {
  vec2 origin;
  vec2 slope;

  [[nodiscard]] vec2 at(float depth) const { return origin + slope * depth; }
};

/// The epipolar lines of all of a frame's pixels.
struct Rays {
  mat3 origin_from_pixel{1};  ///< A homography.
  vec2 slope_offset{0};
  float slope_gain = 0;  ///< Zero unless the eye has moved along z.

  /// The least homogeneous weight: rays that point away from the photo land far outside it.
  static constexpr float least_weight = 1e-4f;

  [[nodiscard]] EpipolarLine through(vec2 pixel) const {
    const vec3 point = origin_from_pixel * vec3(pixel, 1);
    const vec2 origin = vec2(point) / (point.z > least_weight ? point.z : least_weight);
    return {.origin = origin, .slope = slope_offset + slope_gain * origin};
  }
};

/// Lines in the pixels of `photo`, by inverse depth in 1/m.
[[nodiscard]] Rays rays_of(const View& view, const Lens& photo);

/// The same lines by another measure of depth t, where the old one is `zero + unit * t`.
/// Requires the plane at `zero` to be in front of the eye.
[[nodiscard]] Rays remeasured(const Rays& rays, float zero, float unit);

/// The frame position of a photo's pixel at the given inverse depth; nothing if it is behind the eye.
[[nodiscard]] std::optional<vec2> project(const Rays& rays, vec2 photo_px, float inverse_depth);

}  // namespace oriel
