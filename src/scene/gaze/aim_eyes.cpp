#include <algorithm>
#include <cmath>

#include "scene/gaze/rig.hpp"
#include "scene/shapes.hpp"

namespace oriel::gaze {
namespace {

constexpr Reach neck_reach_deg{.side = 70, .up = 35, .down = 35};

/// The head as a posture holds it.
struct HeadFrame {
  mat4 from_rest{1};
  mat3 axes{1};  ///< Of unit length, so that distances stay in the model's units.

  [[nodiscard]] vec3 local(vec3 offset) const { return glm::inverse(axes) * offset; }
  [[nodiscard]] vec3 moved(vec3 rest_point) const { return from_rest * vec4(rest_point, 1); }
};

HeadFrame head_frame(const Rig& rig, std::span<const mat4> placed) {
  HeadFrame head{.from_rest = rig.head < 0 ? mat4(1) : placed[rig.head] * rig.head_from_model};
  for (int i = 0; i < 3; ++i) head.axes[i] = glm::normalize(mat3(head.from_rest) * rig.axes[i]);
  return head;
}

/// Turns a node about a point, by angles in the head's frame. A node that is scaled to nothing stays as it
/// is.
void turn_node(const Model3d& model, int node, vec3 pivot, const HeadFrame& head, vec2 angles_deg,
               std::span<const mat4> placed, Posture& posture) {
  const int parent = model.nodes[node].parent;
  const mat4 above = parent < 0 ? mat4(1) : placed[parent];
  const mat3 into_parent = glm::inverse(mat3(above)) * head.axes;
  const mat3 turn = into_parent * turn_by(angles_deg) * glm::inverse(into_parent);
  if (!std::isfinite(glm::determinant(turn))) return;
  mat4& own = posture.parent_from_node[node];
  const vec3 centre = own * vec4(pivot, 1);
  own = shapes::moved(centre) * mat4(turn) * shapes::moved(-centre) * own;
}

void express(const Model3d& model, const Expression& expression, float weight, Posture& posture) {
  weight = expression.binary ? std::round(std::clamp(weight, 0.f, 1.f)) : std::clamp(weight, 0.f, 1.f);
  for (const Expression::MorphBind& bind : expression.morphs) {
    float& present = posture.morph_weights[bind.node][bind.morph];
    present = std::min(present + weight * bind.weight, std::max(present, 1.f));
  }
  for (const Expression::TextureBind& bind : expression.textures) {
    const TextureMap& rest = model.materials[bind.material].maps[colour_map];
    posture.texture_shifts[bind.material].scale += weight * (bind.scale - rest.scale);
    posture.texture_shifts[bind.material].offset += weight * (bind.offset - rest.offset);
  }
}

/// A file does not say how far its expressions turn the eyes, so for eye contact each is taken to be whole at
/// the limit of their reach.
LookAt maps_for_contact(const LookAt& stated, Reach reach_deg) {
  return {.outer = {reach_deg.side, std::min(stated.outer.output, 1.f)},
          .up = {reach_deg.up, std::min(stated.up.output, 1.f)},
          .down = {reach_deg.down, std::min(stated.down.output, 1.f)}};
}

}  // namespace

std::optional<vec3> sighted(const Model3d& model, const Rig& rig, const Posture& posture, vec3 target) {
  const HeadFrame head = head_frame(rig, model_from_nodes(model, posture));
  const vec3 local = head.local(target - head.moved(rig.origin));
  const TargetRange sight{
      .least_depth = rig.options.least_depth.value_or(rig.painted.empty() ? 0 : painted_least_depth),
      .greatest_distance = rig.options.greatest_distance};
  return sight.holds(local) ? std::optional(local) : std::nullopt;
}

void apply_glance(const Model3d& model, const Rig& rig, const Glance& glance, Posture& posture) {
  const GazeOptions& options = rig.options;
  for (const RotatingEye& eye : rig.rotating)
    posture.parent_from_node[eye.node] = model.nodes[eye.node].parent_from_node;
  std::vector<mat4> placed = model_from_nodes(model, posture);
  HeadFrame head = head_frame(rig, placed);
  if (!std::isfinite(glm::determinant(head.axes))) return;
  const vec3 focus = head.moved(rig.origin) + head.axes * glance.focus;

  if (rig.head_share > 0 && rig.head >= 0) {
    turn_node(model, rig.head, vec3(0), head, held_within(rig.head_share * glance.head_deg, neck_reach_deg),
              placed, posture);
    placed = model_from_nodes(model, posture);
    head = head_frame(rig, placed);
  }
  const vec3 shared = head.local(focus - head.moved(rig.origin));
  const bool converge = options.converge.value_or(rig.painted.empty());

  for (const RotatingEye& eye : rig.rotating) {
    const vec3 own = head.local(focus - vec3(placed[eye.node] * vec4(eye.pivot, 1)));
    const vec2 angles_deg = options.vrm_ranges && rig.look_at
                                ? range_mapped(angles_to(shared), *rig.look_at, eye.side_x)
                                : held_within(angles_to(converge ? own : shared), rig.reach_deg);
    turn_node(model, eye.node, eye.pivot, head, glance.attention * angles_deg, placed, posture);
  }
  for (const PaintedEye& eye : rig.painted) {
    vec3 target = converge ? head.local(focus - head.moved(eye.centre)) : shared;
    target.z = std::max(target.z, 0.f);
    const vec2 shift =
        glm::mix(vector_of(options.painted.rest), pupil_shift(target, options.painted), glance.attention);
    // Raising the offset slides the picture towards smaller coordinates.
    posture.texture_shifts[eye.material].offset -= shift.x * eye.along_x + shift.y * eye.along_y;
  }
  if (rig.by_expression) {
    const LookAt& look = *rig.look_at;
    const vec2 weights =
        glance.attention *
        range_mapped(angles_to(shared), options.vrm_ranges ? look : maps_for_contact(look, rig.reach_deg), 0);
    express(model, look.look_left, weights.x, posture);
    express(model, look.look_right, -weights.x, posture);
    express(model, look.look_up, weights.y, posture);
    express(model, look.look_down, -weights.y, posture);
  }
  // Lids follow rotating eyes down, or white would show above the iris as in a stare.
  const float droop =
      rig.rotating.empty() ? 0 : glance.attention * std::clamp(-angles_to(shared).y / 70, 0.f, 0.35f);
  express(model, rig.blink, glm::mix(droop, 1.f, glance.blink), posture);
}

}  // namespace oriel::gaze
