#include "pipeline/panorama_input.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/trigonometric.hpp>

#include "core/formatted.hpp"

namespace oriel {

bool is_panorama(const Path& input, const SourceOptions& options) {
  if (options.projection) return options.projection != InputProjection::perspective;
  const Result<Picture> picture = open_picture(input);
  return picture && picture->is_equirect;
}

Result<Picture> placed_on_sphere(Picture picture, const SourceOptions& options, const Monitor& monitor) {
  const std::string name = utf8(picture.file);
  if (options.projection) picture.is_equirect = options.projection != InputProjection::perspective;
  if (!picture.is_equirect) {
    if (options.input_stereo)
      return fail(Errc::bad_option, "{}: --input-stereo is for panoramas; add --projection equirect or vr180",
                  name);
    return picture;
  }

  const Size size = picture.region.size();
  const bool is_vr180 = options.projection == InputProjection::vr180;
  // Each eye of VR180 is square.
  picture.eyes = options.input_stereo.value_or(
      is_vr180 && same_shape(size, {2, 1}) && !options.packing ? EyeLayout::side_by_side : EyeLayout::mono);
  if (eye_area(size, picture.eyes, 0).size().area() == 0)
    return fail(Errc::bad_file, "{}: is too small to hold two eyes; leave out --input-stereo", name);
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

Rect eye_area(Size size, EyeLayout eyes, int eye) {
  const int width = eyes == EyeLayout::side_by_side ? size.width / 2 : size.width;
  const int height = eyes == EyeLayout::over_under ? size.height / 2 : size.height;
  return {
      .x = eye * (size.width - width), .y = eye * (size.height - height), .width = width, .height = height};
}

Picture eye_of(Picture picture, int eye) {
  const Rect area = eye_area(picture.region.size(), picture.eyes, eye);
  picture.region = {picture.region.x + area.x, picture.region.y + area.y, area.width, area.height};
  picture.eyes = EyeLayout::mono;
  return picture;
}

Size sphere_size(const Picture& eye, float px_per_rad) {
  const SpherePart part = eye.part.value_or(SpherePart{});
  const vec2 own = extent_of(eye.region.size());
  const vec2 wanted = glm::max(px_per_rad * glm::radians(vec2(part.width_deg, part.height_deg)), 16.0f);
  // Filtering by a little would blur the picture and save nothing.
  const glm::ivec2 size(glm::mix(wanted, own, glm::greaterThan(wanted, 0.85f * own)));
  return {.width = size.x, .height = size.y};
}

}  // namespace oriel
