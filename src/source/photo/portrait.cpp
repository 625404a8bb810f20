#include "source/photo/portrait.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/formatted.hpp"
#include "render/transfer.hpp"
#include "source/faces/face_models.hpp"
#include "track/bilinear.hpp"

namespace oriel {
namespace {

Image<float> relief_over(Rect area, Size picture, ImageView<const float> relief) {
  const vec2 cells_per_px = extent_of(relief.size()) / extent_of(picture);
  Image<float> part(area.size());
  for (int y = 0; y < area.height; ++y)
    for (int x = 0; x < area.width; ++x)
      part(x, y) =
          bilinear_of(relief, (vec2(area.x + x, area.y + y) + 0.5f) * cells_per_px - 0.5f, std::identity());
  return part;
}

/// How the way from `eye_m` to the target differs from the way to a viewer at rest: the sines of the turn,
/// along the picture's x and y.
vec2 turn_towards(vec3 eye_m, vec3 target_m, float viewing_distance_m) {
  const auto way_to = [&](vec3 point_m) {
    return vec2(point_m - eye_m) / std::max(glm::distance(point_m, eye_m), 1e-3f);
  };
  return (way_to(target_m) - way_to({0, 0, viewing_distance_m})) * vec2(1, -1);
}

/// Of one face. One open eye that moved without the other would squint, so they move together or not at all.
using EyesTogether = std::vector<PortraitEye>;

Result<std::vector<EyesTogether>> eyes_of_faces(ImageView<const Rgba8> picture, const Monitor& monitor) {
  ORIEL_TRY(const FaceNetworks networks, load_face_networks());
  ORIEL_TRY(const std::vector<Face> faces, find_faces(networks, picture));
  std::vector<EyesTogether> found;
  for (const Face& face : faces) {
    EyesTogether eyes;
    std::size_t open = 0;
    for (const FaceEye& eye : {face.left, face.right}) {
      open += PortraitEye::is_shut(eye) ? 0 : 1;
      if (std::optional<PortraitEye> parts = PortraitEye::take_apart(picture, eye))
        eyes.push_back(*std::move(parts));
    }
    if (open > 0 && eyes.size() == open) found.push_back(std::move(eyes));
  }
  if (faces.empty())
    monitor.warn("no face was found, so no eyes follow the viewer; mark them with --eye-marks");
  else if (found.size() < faces.size())
    monitor.warn(formatted("the eyes in {} of {} faces are shut, hidden or too small to follow the viewer",
                           faces.size() - found.size(), faces.size()));
  return found;
}

Result<std::vector<EyesTogether>> marked_eyes(ImageView<const Rgba8> picture, std::span<const Vec2> marks,
                                              const Monitor& monitor) {
  constexpr std::size_t points = GazeOptions::marks_per_eye;
  const std::size_t count = marks.size() / points;
  std::vector<EyesTogether> found;
  for (std::size_t first = 0; first < count; first += 2) {
    const std::size_t end = std::min(first + 2, count);
    EyesTogether eyes;
    for (std::size_t eye = first; eye < end; ++eye) {
      if (monitor.cancelled()) return fail(Errc::cancelled, "stopped while the photo was being prepared");
      std::array<vec2, points> rim_px{};
      for (std::size_t i = 0; i < points; ++i)
        rim_px[i] = vector_of(marks[eye * points + i]) * extent_of(picture.size()) - 0.5f;
      if (std::optional<PortraitEye> parts = PortraitEye::take_apart(picture, rim_px))
        eyes.push_back(*std::move(parts));
      else
        monitor.warn(formatted(
            "no dark pupil or iris lies within the marks of eye {}, so its face keeps still; mark the eye's "
            "corners and the middle of each lid",
            eye + 1));
    }
    if (eyes.size() == end - first) found.push_back(std::move(eyes));
  }
  return found;
}

}  // namespace

Result<Portrait> Portrait::find(const PhotoData& photo, ImageView<const float> relief,
                                const LayeredImage& layers, const GazeOptions& options,
                                const Monitor& monitor) {
  const float scale = layers.lens.focal_px.x / photo.camera().lens.focal_px.x;
  const Size size = photo.size;
  const int side_px = std::max(size.width, size.height);
  const int wanted_px = static_cast<int>(std::clamp(scale * static_cast<float>(side_px), 1600.f, 4096.f));
  Portrait portrait;
  portrait.size_ = side_px <= wanted_px ? size : size_in_shape(extent_of(size), wanted_px);
  ORIEL_TRY(
      const Image<Rgba8> picture,
      photo.colours.read(portrait.size_, {.width = portrait.size_.width, .height = portrait.size_.height}));
  ORIEL_TRY(std::vector<EyesTogether> found, options.marks.empty()
                                                 ? eyes_of_faces(picture, monitor)
                                                 : marked_eyes(picture, options.marks, monitor));
  for (EyesTogether& eyes : found) {
    Person person{.follower = gaze::Follower(options.seed ^ static_cast<int>(portrait.people_.size()))};
    for (PortraitEye& parts : eyes) {
      const Rect area = parts.area();
      person.eyes.push_back({.parts = std::move(parts), .relief = relief_over(area, portrait.size_, relief)});
    }
    portrait.people_.push_back(std::move(person));
  }
  return portrait;
}

float Portrait::relief_near(const Eye& eye, vec2 pixel) {
  return bilinear_of(eye.relief.view(), pixel - vec2(eye.parts.area().x, eye.parts.area().y),
                     std::identity());
}

Result<> Portrait::draw(const PhotoInWindow& placed, const FrameState& state, vec3 target_m, const View& view,
                        const RenderTarget& frame) {
  const Rays rays = rays_of(view, resized(placed.photo.lens, placed.photo.size, size_));
  for (Person& person : people_) {
    const vec2 iris_px = person.eyes.front().parts.iris_px();
    const vec2 photo_px = (iris_px + 0.5f) * extent_of(placed.photo.size) / extent_of(size_) - 0.5f;
    const vec3 eye_m =
        place_in_room(placed, state.viewer.screen_m, photo_px, relief_near(person.eyes.front(), iris_px));
    const vec3 focus_m = eye_m + person.follower.at(state.time_s, target_m - eye_m).focus;
    const vec2 turn = turn_towards(eye_m, focus_m, placed.viewing_distance_m);
    if (glm::length(turn) < 1e-4f) continue;

    // Lengths are in strides. Both eyes slow to a stop together, when the first runs out of room.
    constexpr float pivot_to_iris = 1.8f;
    const vec2 direction = glm::normalize(turn);
    float room = std::numeric_limits<float>::max();
    for (const Eye& eye : person.eyes)
      room = std::min(room, eye.parts.room_px(direction) / eye.parts.stride_px());
    const float shift = room * std::tanh(pivot_to_iris * glm::length(turn) / room);
    for (const Eye& eye : person.eyes)
      ORIEL_CHECK(draw_eye(eye, direction * shift * eye.parts.stride_px(), rays, frame));
  }
  return {};
}

Result<> Portrait::draw_eye(const Eye& eye, vec2 shift_px, const Rays& rays, const RenderTarget& frame) {
  const Rect area = eye.parts.area();
  const vec2 corner(area.x, area.y);
  const vec2 size = extent_of(area.size());
  const float relief = relief_near(eye, eye.parts.iris_px());
  const std::optional<vec2> from = project(rays, corner, relief);
  const std::optional<vec2> to = project(rays, corner + size, relief);
  if (!from || !to) return {};
  const glm::ivec2 first(glm::clamp(*from, vec2(0), extent_of(frame.size())));
  const glm::ivec2 end(glm::clamp(*to + 1.f, vec2(0), extent_of(frame.size())));
  if (first.x >= end.x || first.y >= end.y) return {};
  const int taps = static_cast<int>(std::clamp(size.x / std::max(to->x - from->x, 1.f) + 0.7f, 1.f, 4.f));

  const Image<Rgba8> overlay = eye.parts.look(shift_px);
  const ColourSpace space = frame.format().colour_space;
  const auto premultiplied = [&](Rgba8 p) {
    vec3 levels(levels_of(p));
    if (space != ColourSpace::srgb) {
      const vec3 light = light_like_srgb(space, levels);
      for (int c = 0; c < 3; ++c) levels[c] = Transfer::of(space).level(light[c]);
    }
    return glm::vec4(levels, 1) * levels_of(p).a;
  };
  return edit_on_host(frame.crop({first.x, first.y, end.x - first.x, end.y - first.y}), [&](HostPixels part) {
    for (int y = first.y; y < end.y; ++y)
      for (int x = first.x; x < end.x; ++x) {
        glm::vec4 sum(0);
        for (int tap = 0; tap < taps * taps; ++tap) {
          const int row = tap / taps;
          const EpipolarLine ray =
              rays.through(vec2(x, y) + (vec2(tap % taps, row) + 0.5f) / static_cast<float>(taps) - 0.5f);
          // An eye is a smooth surface, so two steps find where the ray meets it.
          const vec2 at = ray.at(relief_near(eye, ray.at(relief_near(eye, ray.at(relief)))));
          sum += bilinear_of(overlay.view(), at - corner, premultiplied) / static_cast<float>(taps * taps);
        }
        part.visit_colour([&]<class Pixel>(ImageView<Pixel> pixels) {
          Pixel& pixel = pixels(x - first.x, y - first.y);
          pixel = pixel_of<Pixel>(levels_of(pixel) * (1 - sum.a) + sum);
        });
      }
  });
}

}  // namespace oriel
