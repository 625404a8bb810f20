#include "source/model/staging.hpp"

#include <algorithm>

#include "scene/shapes.hpp"

namespace oriel {
namespace {

/// The box whose floor covers the glass. Its walls then lie outside every view through that.
Room box_over(vec2 glass_m) {
  constexpr float overlap = 1.02f;
  const vec2 floor_m = overlap * glass_m;
  // A box's depth goes with the root of its height.
  const float depths = floor_m.y / Room{.glass_m = {floor_m.x, 1}}.size_m().z;
  return {.glass_m = {floor_m.x, depths * depths}};
}

Staging on_table(const FrameState& state, const std::function<ModelPlacement(vec2)>& placement) {
  // In depths of the table. Seen from the side, a taller model's head would pass the far edge.
  constexpr vec2 space{1.2f, 0.52f};
  constexpr float set_back = 0.06f;
  const vec2 glass_m = state.viewer.screen_m;
  const Room box = box_over(glass_m);
  const vec3 box_m = box.size_m();
  const vec2 space_m = glm::min(space * glass_m.y, vec2(0.8f * glass_m.x, INFINITY));
  ModelPlacement placed = placement(space_m);
  placed.world_from_model =
      shapes::moved({0, (space_m.y - box_m.y) / 2, -set_back * glass_m.y}) * placed.world_from_model;
  placed.room = box;
  const mat4 box_from_screen = room_from_screen({0, -box_m.y / 2, -box_m.z / 2}, {.pitch_deg = -90});
  return {.state = moved_by(box_from_screen, state), .placement = placed};
}

}  // namespace

Staging staged(const FrameState& state, const std::function<ModelPlacement(vec2)>& placement, bool has_box) {
  const ModelPlacement placed = placement(state.viewer.screen_m);
  const std::optional<GlassInRoom>& glass = state.viewer.in_room;
  // A frame round the opening would stand between the viewer and the table.
  if (glass && glass->is_table() && placed.room && placed.room->border_m == 0)
    return on_table(state, placement);
  return {.state = placed.room && has_box ? state : seen_in_room(state), .placement = placed};
}

}  // namespace oriel
