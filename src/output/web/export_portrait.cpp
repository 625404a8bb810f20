#include "output/web/export_portrait.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <numbers>

namespace oriel {
namespace {

Image<Rgba8> eye_parts_picture(const PortraitEye& eye) {
  const Size size = eye.area().size();
  Image<Rgba8> picture({.width = size.width, .height = 4 * size.height});
  for (int y = 0; y < size.height; ++y)
    for (int x = 0; x < size.width; ++x) {
      const PortraitEye::Socket& socket = eye.socket()(x, y);
      int row = y;
      for (const vec3 part : {socket.white, eye.iris()(x, y), 255.0f * socket.catchlight,
                              255.0f * vec3(socket.rebuilt, socket.opening, 0)}) {
        const glm::vec<3, std::uint8_t> bytes(glm::clamp(part, 0.0f, 255.0f) + 0.5f);
        picture(x, row) = {.r = bytes.r, .g = bytes.g, .b = bytes.b, .a = 255};
        row += size.height;
      }
    }
  return picture;
}

/// In strides, for the eye that has least.
std::vector<float> room_by_direction(const Portrait::Person& person) {
  constexpr int directions = 64;
  std::vector<float> room(directions, INFINITY);
  for (int i = 0; i < directions; ++i) {
    const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(i) / directions;
    for (const Portrait::Eye& eye : person.eyes)
      room[i] =
          std::min(room[i], eye.parts.room_px({std::cos(angle), std::sin(angle)}) / eye.parts.stride_px());
  }
  return room;
}

}  // namespace

GlbJson people_json(const Portrait& portrait, const PhotoInWindow& placed, vec2 glass_m,
                    std::vector<Image<Rgba8>>& pictures) {
  // Takes a place whose pixels' corners are whole numbers to the depth of the eye's iris.
  const auto place = [&](const Portrait::Eye& eye, vec2 at) {
    return place_in_room(placed, glass_m,
                         at * extent_of(placed.photo.size) / extent_of(portrait.size()) - 0.5f,
                         Portrait::relief_near(eye, eye.parts.iris_px()));
  };
  GlbJson people = GlbJson::array();
  for (const Portrait::Person& person : portrait.people()) {
    const Portrait::Eye& first = person.eyes.front();
    GlbJson json{{"at", json_numbers(place(first, first.parts.iris_px() + 0.5f))},
                 {"room", room_by_direction(person)}};
    for (const Portrait::Eye& eye : person.eyes) {
      const vec2 corner(eye.parts.area().x, eye.parts.area().y);
      const vec2 size = extent_of(eye.parts.area().size());
      const IrisDisc& disc = eye.parts.disc();
      json["eyes"].push_back(
          {{"image", pictures.size()},
           {"sizePx", json_numbers(size)},
           {"irisPx", json_numbers(eye.parts.iris_px() + 0.5f - corner)},
           {"radiusPx", disc.radius},
           {"blurPx", disc.blur()},
           {"stridePx", eye.parts.stride_px()},
           {"slit", json_numbers(disc.along * std::sqrt(1 / disc.roundness - 1))},
           {"centre", json_numbers(place(eye, corner + size / 2.0f))},
           {"size", json_numbers(glm::abs(vec2(place(eye, corner + size) - place(eye, corner))))}});
      pictures.push_back(eye_parts_picture(eye.parts));
    }
    people.push_back(std::move(json));
  }
  return people;
}

}  // namespace oriel
