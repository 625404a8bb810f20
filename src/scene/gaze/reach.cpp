#include "scene/gaze/reach.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "scene/skeleton.hpp"

// The eye and the face round it are each drawn as a small map of heights, as seen from the front. The points
// of the iris are then turned, and counted where they stand above the face. Points are along the head's axes.

namespace oriel::gaze {
namespace {

/// From the middle of a person's iris to its rim, at the eyeball's centre.
constexpr float iris_half_angle_deg = 28;
/// How much of the iris that shows at rest must still show, along an axis and between two.
constexpr float least_shown = 0.75f;
constexpr float least_shown_aslant = 0.6f;
constexpr float least_shown_at_rest = 0.25f;

/// Whether what is behind this place of a material is hidden.
bool is_solid(const Model3d& model, const Material& material, vec2 uv) {
  if (material.alpha == Alpha::opaque) return true;
  if (material.alpha == Alpha::add || material.transmission > 0) return false;
  float alpha = material.colour.a;
  if (const TextureMap& map = material.maps[colour_map]; map.image >= 0) {
    const Image<Rgba8>& image = model.images[map.image];
    const vec2 at = map.transformed(uv);
    if (!std::isfinite(at.x + at.y)) return false;
    const auto texel = [](float place, Wrap wrap, int count) {
      const float share = wrap == Wrap::repeat   ? glm::fract(place)
                          : wrap == Wrap::mirror ? 1 - std::abs(2 * glm::fract(place / 2) - 1)
                                                 : std::clamp(place, 0.f, 1.f);
      return std::min(static_cast<int>(share * static_cast<float>(count)), count - 1);
    };
    alpha *= static_cast<float>(
                 image(texel(at.x, map.wrap_u, image.width()), texel(at.y, map.wrap_v, image.height())).a) /
             255;
  }
  return alpha >= (material.alpha == Alpha::mask ? material.alpha_cutoff : 0.5f);
}

class HeightMap {
 public:
  static constexpr float nothing = std::numeric_limits<float>::lowest();

  /// Requires `over` to have a width and a height.
  HeightMap(const BoundingBox& over, int side)
      : corner_(over.least),
        cell_(vec2(over.size()) / static_cast<float>(side)),
        heights_({side, side}, nothing) {}

  /// Adds the triangles that go with `nodes`, or with `carried` false all the others.
  void draw(const Model3d& model, const mat3& axes, const std::vector<bool>& nodes, bool carried) {
    each_posed_mesh(model, rest_posture(model), [&](const PosedMesh& posed) {
      const Material& material = model.materials[posed.mesh->material];
      const std::vector<vec2>& uvs = posed.mesh->uvs[material.maps[colour_map].uv_set];
      const std::vector<std::uint32_t>& indices = posed.mesh->indices;
      for (std::size_t first = 0; first + 2 < indices.size(); first += 3) {
        mat3 corners;
        glm::mat3x2 corner_uvs(0);
        bool goes_along = true;
        for (int i = 0; i < 3; ++i) {
          const std::uint32_t vertex = indices[first + i];
          corners[i] = posed.points[vertex] * axes;
          if (!uvs.empty()) corner_uvs[i] = uvs[vertex];
          goes_along = goes_along && posed.is_carried(vertex, nodes);
        }
        if (goes_along == carried)
          fill(corners, [&](vec3 weights) { return is_solid(model, material, corner_uvs * weights); });
      }
    });
  }

  /// One for each cell that holds something.
  [[nodiscard]] std::vector<vec3> points() const {
    std::vector<vec3> all;
    for (int y = 0; y < heights_.height(); ++y)
      for (int x = 0; x < heights_.width(); ++x)
        if (heights_(x, y) != nothing) all.emplace_back(centre_of(x, y), heights_(x, y));
    return all;
  }

  [[nodiscard]] float at(vec2 point) const {
    const vec2 cell = (point - corner_) / cell_;
    const auto side = static_cast<float>(heights_.width());
    return cell.x >= 0 && cell.y >= 0 && cell.x < side && cell.y < side
               ? heights_(static_cast<int>(cell.x), static_cast<int>(cell.y))
               : nothing;
  }

 private:
  [[nodiscard]] vec2 centre_of(int x, int y) const { return corner_ + cell_ * (vec2(x, y) + 0.5f); }

  void fill(const mat3& corners, const auto& is_solid_at) {
    const glm::mat2 sides(vec2(corners[1] - corners[0]), vec2(corners[2] - corners[0]));
    if (!std::isnormal(glm::determinant(sides))) return;
    const glm::mat2 shares_from_offset = glm::inverse(sides);
    const auto cell_of = [&](vec3 point) {
      return glm::ivec2(
          glm::clamp((vec2(point) - corner_) / cell_ + 0.5f, 0.f, static_cast<float>(heights_.width())));
    };
    const glm::ivec2 first = cell_of(glm::min(corners[0], glm::min(corners[1], corners[2])));
    const glm::ivec2 end = cell_of(glm::max(corners[0], glm::max(corners[1], corners[2])));
    for (int y = first.y; y < end.y; ++y)
      for (int x = first.x; x < end.x; ++x) {
        const vec2 shares = shares_from_offset * (centre_of(x, y) - vec2(corners[0]));
        const vec3 weights(1 - shares.x - shares.y, shares);
        const float height = (corners * weights).z;
        if (std::min({weights.x, weights.y, weights.z}) > -1e-4f && height > heights_(x, y) &&
            is_solid_at(weights))
          heights_(x, y) = height;
      }
  }

  vec2 corner_;
  vec2 cell_;
  Image<float> heights_;
};

struct EyeInFace {
  vec3 pivot;
  std::vector<vec3> iris;
  HeightMap face;
  float slack;  ///< An iris may lie on the white, and still shows.

  [[nodiscard]] bool shows(vec3 point) const { return point.z + slack >= face.at(point); }
  [[nodiscard]] float shown_at(vec2 angles_deg) const {
    const mat3 turn = turn_by(angles_deg);
    return static_cast<float>(
        std::ranges::count_if(iris, [&](vec3 point) { return shows(pivot + turn * (point - pivot)); }));
  }
};

/// Nothing if little of the eye shows, as under a fringe of hair. `in_eyes` marks the nodes of all the eyes.
std::optional<EyeInFace> eye_in_face(const Model3d& model, const mat3& axes, int node, vec3 pivot,
                                     const std::vector<bool>& in_eyes) {
  const BoundingBox box = carried_bounds(model, rest_posture(model), node, axes);
  if (box.empty() || !std::isnormal(box.size().x * box.size().y)) return std::nullopt;
  HeightMap ball(box, 48);
  ball.draw(model, axes, nodes_under(model, node), /*carried=*/true);
  const std::vector<vec3> points = ball.points();
  if (points.empty()) return std::nullopt;

  BoundingBox swept = box;
  for (const float yaw : {-usual_reach_deg.side, 0.f, usual_reach_deg.side})
    for (const float pitch : {-usual_reach_deg.down, 0.f, usual_reach_deg.up})
      for (const vec3 point : points) swept.add(pivot + turn_by({yaw, pitch}) * (point - pivot));
  EyeInFace eye{.pivot = pivot, .iris = {}, .face = HeightMap(swept, 160), .slack = 0.005f * box.size().x};
  eye.face.draw(model, axes, in_eyes, /*carried=*/false);

  // A ball's iris is straight ahead of its pivot. A cartoon's is a patch, whose pivot may lie to one side.
  vec3 middle(0);
  for (const vec3 point : points)
    if (eye.shows(point)) middle += point - pivot;
  if (middle == vec3(0)) return std::nullopt;
  const vec3 ahead(vec2(pivot), ball.at(pivot));
  middle = ahead.z > pivot.z && eye.shows(ahead) ? vec3(0, 0, 1) : glm::normalize(middle);
  const float least_cosine = std::cos(glm::radians(iris_half_angle_deg));
  for (const vec3 point : points)
    if (glm::dot(point - pivot, middle) > least_cosine * glm::distance(point, pivot))
      eye.iris.push_back(point);
  return eye.shown_at(vec2(0)) > least_shown_at_rest * static_cast<float>(eye.iris.size())
             ? std::optional(std::move(eye))
             : std::nullopt;
}

/// Both eyes stop where the first must, or the character would squint.
Reach measured_reach(std::span<const EyeInFace> eyes) {
  const auto show = [&](vec2 angles_deg, float share) {
    return std::ranges::all_of(eyes, [&](const EyeInFace& eye) {
      return eye.shown_at(angles_deg) >= share * eye.shown_at(vec2(0));
    });
  };
  const auto farthest = [&](vec2 way, float most_deg) {
    float deg = 0;
    while (deg < most_deg && show(way * (deg + 1), least_shown)) deg += 1;
    return deg;
  };
  Reach reach{.side = farthest({-1, 0}, farthest({1, 0}, usual_reach_deg.side)),
              .up = farthest({0, 1}, usual_reach_deg.up),
              .down = farthest({0, -1}, usual_reach_deg.down)};
  const auto show_aslant = [&](float pitch_deg) {
    return show({reach.side, pitch_deg}, least_shown_aslant) &&
           show({-reach.side, pitch_deg}, least_shown_aslant);
  };
  // Viewers move sideways more than up and down, so that is kept.
  while (reach.up > 0 && !show_aslant(reach.up)) reach.up -= 1;
  while (reach.down > 0 && !show_aslant(-reach.down)) reach.down -= 1;
  return reach;
}

}  // namespace

Reach reach_in_sight(const Model3d& model, const Rig& rig) {
  const std::vector<mat4> placed = model_from_nodes(model, rest_posture(model));
  std::vector<bool> in_eyes(model.nodes.size());
  for (const RotatingEye& eye : rig.rotating) {
    const std::vector<bool> under = nodes_under(model, eye.node);
    for (std::size_t node = 0; node < under.size(); ++node) in_eyes[node] = in_eyes[node] || under[node];
  }
  std::vector<EyeInFace> eyes;
  for (const RotatingEye& eye : rig.rotating)
    if (auto found = eye_in_face(model, rig.axes, eye.node,
                                 vec3(placed[eye.node] * vec4(eye.pivot, 1)) * rig.axes, in_eyes))
      eyes.push_back(*std::move(found));
  const Reach measured = measured_reach(eyes);
  if (!rig.look_at || rig.look_at->by_expression) return measured;

  const LookAt& maps = *rig.look_at;
  const auto held = [&](float deg, float usual_deg, float mapped_deg) {
    return deg < usual_deg || eyes.empty() ? std::min(deg, std::abs(mapped_deg)) : deg;
  };
  return {.side = held(measured.side, usual_reach_deg.side, std::max(maps.inner.output, maps.outer.output)),
          .up = held(measured.up, usual_reach_deg.up, maps.up.output),
          .down = held(measured.down, usual_reach_deg.down, maps.down.output)};
}

}  // namespace oriel::gaze
