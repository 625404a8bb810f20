#include "source/depth/sphere_placement.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>
#include <utility>

#include "core/formatted.hpp"
#include "view/sphere_window.hpp"

namespace oriel {
namespace {

std::unexpected<Error> too_small_for_eyes(const std::string& name) {
  return fail(Errc::bad_file, "{}: is too small to hold two eyes; leave out --input-stereo", name);
}

}  // namespace

Result<Picture> placed_on_sphere(Picture picture, const LoadOptions& options, const Monitor& monitor) {
  const std::string name = utf8(picture.file);
  const Size size = picture.region.size();
  if (options.projection) {
    picture.is_equirect = options.projection != InputProjection::perspective;
    if (std::exchange(picture.is_cylinder, false)) picture.part.reset();
  }
  if (!picture.is_equirect) {
    if (options.input_stereo && options.packing)
      return fail(Errc::bad_option,
                  "{}: a flat picture holds two eyes or its depth; leave out --input-stereo or --packing",
                  name);
    picture.eyes = options.input_stereo.value_or(EyeLayout::mono);
    if (eye_area(size, picture.eyes, 0).size().area() == 0) return too_small_for_eyes(name);
    if (!options.projection && !options.input_stereo &&
        std::abs(size.width - 2 * size.height) <= size.width / 200)
      monitor.note(formatted(
          "{}: is 2:1 with no tags, and is taken as flat; for a 360 panorama add --projection equirect",
          name));
    return picture;
  }
  if (picture.is_cylinder && options.input_stereo)
    return fail(Errc::bad_option, "{}: is tagged as a cylinder, which has one eye; leave out --input-stereo",
                name);

  const bool is_vr180 = options.projection == InputProjection::vr180;
  // Each eye of VR180 is square.
  picture.eyes = options.input_stereo.value_or(
      is_vr180 && same_shape(size, {2, 1}) && !options.packing ? EyeLayout::side_by_side : EyeLayout::mono);
  if (eye_area(size, picture.eyes, 0).size().area() == 0) return too_small_for_eyes(name);
  if (is_vr180) picture.part = front_hemisphere;
  // Halves are often squeezed, so their shape says nothing.
  const bool is_halved = picture.eyes != EyeLayout::mono || options.packing;
  if (!picture.part) {
    const float height_deg = 360 * extent_of(size).y / extent_of(size).x;
    picture.part = is_halved || height_deg > 179
                       ? SpherePart{}
                       : SpherePart{.north_deg = height_deg / 2, .height_deg = height_deg};
  }
  if (!is_halved && picture.part->whole() && !same_shape(size, {2, 1}))
    monitor.warn(
        formatted("{}: is {}x{}, not 2:1, and is stretched over the sphere; if it holds two eyes or "
                  "its depth, pass --input-stereo or --packing",
                  name, size.width, size.height));
  return picture;
}

Look in_picture(const Look& look, const Look& pose) {
  if (pose.yaw_deg == 0 && pose.pitch_deg == 0 && pose.roll_deg == 0) return look;
  const mat3 turn = glm::transpose(world_from_view(pose)) * world_from_view(look);
  const vec2 angles_deg = glm::degrees(angles_of(-turn[2]));
  const mat3 level = world_from_view({.yaw_deg = angles_deg.x, .pitch_deg = angles_deg.y});
  return {.yaw_deg = angles_deg.x,
          .pitch_deg = angles_deg.y,
          .roll_deg = glm::degrees(std::atan2(-glm::dot(turn[0], level[1]), glm::dot(turn[0], level[0])))};
}

Look first_look(const Picture& panorama) {
  const SpherePart part = panorama.part.value_or(SpherePart{});
  if (part.whole()) return panorama.first_look.value_or(Look{});
  if (panorama.first_look) {
    // Writers leave the tags at their defaults, which a cropped panorama may not cover.
    const Look tagged = in_picture(*panorama.first_look, panorama.pose);
    const vec2 place =
        glm::abs(grid_of({1, 1}, part).pixel_at(glm::radians(vec2(tagged.yaw_deg, tagged.pitch_deg))));
    if ((place.x < 0.4f || part.wraps()) && place.y < 0.4f) return *panorama.first_look;
  }
  const vec3 middle = world_from_view(panorama.pose) * -world_from_view(first_look(part))[2];
  const vec2 angles_deg = glm::degrees(angles_of(middle));
  return {.yaw_deg = angles_deg.x, .pitch_deg = angles_deg.y};
}

float first_fov_deg(vec2 extent, const Picture& panorama, float yaw_deg) {
  if (panorama.first_fov_deg) return *panorama.first_fov_deg;
  SpherePart part = panorama.part.value_or(SpherePart{});
  if (!part.whole()) {
    // A level view of a tilted strip loses its corners.
    const float tilt_deg =
        std::min(std::hypot(panorama.pose.pitch_deg, panorama.pose.roll_deg), part.height_deg / 4);
    part.north_deg -= tilt_deg;
    part.height_deg -= 2 * tilt_deg;
  }
  return default_fov_deg(extent, part, yaw_deg);
}

Rect eye_area(Size size, EyeLayout eyes, int eye) {
  const int width = eyes == EyeLayout::side_by_side ? size.width / 2 : size.width;
  const int height = eyes == EyeLayout::over_under ? size.height / 2 : size.height;
  return {
      .x = eye * (size.width - width), .y = eye * (size.height - height), .width = width, .height = height};
}

Rect eye_area(Size size, const Picture& picture, int eye) {
  return eye_area(size, picture.eyes, picture.right_eye_first ? 1 - eye : eye);
}

Picture eye_of(Picture picture, int eye) {
  const Rect area = eye_area(picture.region.size(), picture, eye);
  picture.region = {picture.region.x + area.x, picture.region.y + area.y, area.width, area.height};
  picture.eyes = EyeLayout::mono;
  picture.right_eye_first = false;
  return picture;
}

Picture shown_part(const Picture& picture) { return picture.is_equirect ? picture : eye_of(picture, 0); }

Size sphere_size(const Picture& eye, float px_per_rad) {
  const SpherePart part = eye.part.value_or(SpherePart{});
  const vec2 own = extent_of(eye.region.size());
  const vec2 wanted = glm::max(px_per_rad * glm::radians(vec2(part.width_deg, part.height_deg)), 16.0f);
  // Filtering by a little would blur the picture and save nothing.
  const glm::ivec2 size(glm::mix(wanted, own, glm::greaterThan(wanted, 0.85f * own)));
  return {.width = size.x, .height = size.y};
}

}  // namespace oriel
