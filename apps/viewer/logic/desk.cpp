#include "logic/desk.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace oriel::viewer {
namespace {

vec2 turned_like(vec2 size_m, Size display) {
  return (size_m.x < size_m.y) == (display.width < display.height) ? size_m : vec2(size_m.y, size_m.x);
}

vec2 centre_of(Rect area) { return vec2(area.x, area.y) + extent_of(area.size()) / 2.0f; }

}  // namespace

std::optional<vec2> credible_size_m(const Desk& desk) {
  if (!desk.reported_m) return std::nullopt;
  const vec2 size_m = turned_like(*desk.reported_m, desk.display.size());
  const vec2 pitch_m = size_m / extent_of(desk.display.size());
  const vec2 sides_m(std::max(size_m.x, size_m.y), std::min(size_m.x, size_m.y));
  // Projectors and televisions give no size, or only their shape, as 16 by 9 or 16 by 10 centimetres.
  const auto is = [&](vec2 shape_m) { return glm::distance(sides_m, shape_m) < 0.0005f; };
  if (sides_m.y < 0.03f || is({0.16f, 0.09f}) || is({0.16f, 0.1f})) return std::nullopt;
  if (std::abs(pitch_m.x / pitch_m.y - 1) > 0.08f) return std::nullopt;
  return size_m;
}

vec2 monitor_size_m(const Desk& desk, std::optional<vec2> told_m) {
  if (told_m) return turned_like(*told_m, desk.display.size());
  const vec2 units = extent_of(desk.display.size());
  return credible_size_m(desk).value_or(units * usual_screen_side_m / std::max(units.x, units.y));
}

Pane pane_of(const Desk& desk, vec2 monitor_m) {
  const vec2 pitch_m = monitor_m / extent_of(desk.display.size());
  const vec2 offset = centre_of(desk.window) - centre_of(desk.display);
  return {.size_m = extent_of(desk.window.size()) * pitch_m, .centre_m = {offset * pitch_m * vec2(1, -1), 0}};
}

std::optional<GlassInRoom> glass_of(const std::optional<ScreenPose>& pose, vec3 centre_m,
                                    float viewing_distance_m) {
  if (!pose) return std::nullopt;
  return glass_in_room(
      room_from_screen(vector_of(pose->centre_m), pose->look) * room_from_screen(centre_m, {}),
      viewing_distance_m);
}

Rect fitted(Size content, Size frame) {
  const vec2 room = extent_of(frame) / extent_of(content);
  const glm::ivec2 size(glm::max(extent_of(content) * std::min(room.x, room.y) + 0.5f, 1.0f));
  return {
      .x = (frame.width - size.x) / 2, .y = (frame.height - size.y) / 2, .width = size.x, .height = size.y};
}

}  // namespace oriel::viewer
