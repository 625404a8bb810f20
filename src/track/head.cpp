#include "track/head.hpp"

#include <algorithm>
#include <glm/common.hpp>

namespace oriel {
namespace {

/// Points of the mesh that expressions barely move: round the eyes' sockets, the temples and the forehead.
/// Each pair is on the person's right, then their left.
constexpr std::array<std::array<int, 2>, 25> bony_pairs{
    {{33, 263},  {133, 362}, {130, 359}, {243, 463}, {226, 446}, {244, 464}, {35, 265},
     {143, 372}, {124, 353}, {156, 383}, {127, 356}, {162, 389}, {21, 251},  {34, 264},
     {139, 368}, {71, 301},  {234, 454}, {227, 447}, {116, 345}, {111, 340}, {109, 338},
     {67, 297},  {103, 332}, {54, 284},  {122, 351}}};
constexpr std::array bony_midline{10, 151, 168, 197, 195, 5, 4};

/// Where a ray meets the plane z = 1.
vec2 bearing_of(vec3 direction) { return vec2(direction) / direction.z; }

}  // namespace

HeadShape measure_head(const Face& face, const Lens& lens) {
  // The camera faces the viewer, so the picture's right is the viewer's left.
  const auto ray = [&](vec2 pixel) { return vec3((lens.centre_px - pixel) / lens.focal_px, 1); };
  const vec3 sight = glm::normalize(ray((face.left.middle_px() + face.right.middle_px()) / 2.f));

  // The model takes its square as seen head-on, so its depths run along the line of sight, not along z.
  const float per_px = std::pow(sight.z, 1.5f) / lens.focal_px.x;
  const auto& mesh = face.mesh_px;
  const float eyes_depth_px = (mesh[33].z + mesh[133].z + mesh[263].z + mesh[362].z) / 4;
  const auto flat = [&](vec2 pixel) { return ray(pixel) / std::max(glm::dot(ray(pixel), sight), 0.1f); };
  const auto solid = [&](int i) { return flat(mesh[i]) * (1 + (mesh[i].z - eyes_depth_px) * per_px); };

  std::vector<vec3> skull;
  vec3 across(0);
  for (const auto [right, left] : bony_pairs) {
    skull.insert(skull.end(), {solid(right), solid(left)});
    across += solid(right) - solid(left);
  }
  for (const int i : bony_midline) skull.push_back(solid(i));
  across = glm::normalize(across);
  const auto count = static_cast<float>(skull.size());
  const vec3 middle = std::ranges::fold_left(skull, vec3(0), std::plus()) / count;
  float variance = 0;
  for (const vec3 point : skull) variance += glm::dot(point - middle, point - middle) / count;
  const float skull_size = std::sqrt(variance);

  const auto open = [&](const FaceEye& eye) {
    constexpr float shut_gap = 0.04f;
    constexpr float open_gap = 0.1f;
    return std::clamp((eye.lid_gap_px() * per_px / skull_size - shut_gap) / (open_gap - shut_gap), 0.f, 1.f);
  };
  const float foreshortening = std::max(glm::length(glm::cross(across, sight)), 0.3f);
  const vec2 radii_px = (face.left.iris_radii_px + face.right.iris_radii_px) / 2.f;
  return {.towards_sockets = sight,
          .towards_pupils = glm::normalize(ray((face.left.iris_px + face.right.iris_px) / 2.f)),
          .across = across,
          .skull_size = skull_size,
          .pupil_spacing = glm::distance(flat(face.left.iris_px), flat(face.right.iris_px)) / foreshortening,
          .iris_diameter = (radii_px.x + radii_px.y) * per_px,
          .left_open = open(face.left),
          .right_open = open(face.right)};
}

void HeadFilter::Learned::add(float sample, float sample_weight) {
  constexpr float most_weight = 600;  // Twenty seconds of good pictures.
  weight = std::min(weight + sample_weight, most_weight);
  value += (sample - value) * sample_weight / weight;
}

float HeadFilter::measured_ipd_mm() const {
  return std::clamp(iris_mm / iris_per_spacing_.value, 45.f, 80.f);
}

Pose HeadFilter::next(const HeadShape& head, double time_s, const Profile& profile) {
  const float both_open = glm::smoothstep(0.4f, 1.f, std::min(head.left_open, head.right_open));
  const float facing = glm::length(glm::cross(head.across, head.towards_sockets));
  const float trust = both_open * std::pow(facing, 16.f);  // A third at 20 degrees.
  spacing_per_skull_.add(head.pupil_spacing / head.skull_size, trust);
  iris_per_spacing_.add(head.iris_diameter / (spacing_per_skull_.value * head.skull_size), trust);

  // Bearing and distance are filtered apart, since the first is known five times as well.
  const vec2 sockets = bearing_of(head.towards_sockets);
  const vec2 pupil_offset = (bearing_of(head.towards_pupils) - sockets) / head.skull_size;
  const float log_distance = -std::log(head.skull_size);
  constexpr double longest_gap_s = 0.5;
  if (!filters_ || time_s - filters_->time_s > longest_gap_s)
    filters_ = {.bearing = {{.rest_cutoff_hz = 1, .hz_per_speed = 50},
                            sockets + pupil_offset * both_open * head.skull_size},
                .log_distance = {{.rest_cutoff_hz = 0.5f, .hz_per_speed = 15}, log_distance},
                .across = {{.rest_cutoff_hz = 1, .hz_per_speed = 4}, head.across},
                .pupil_offset = pupil_offset * both_open,
                .time_s = time_s};
  Filters& filters = *filters_;
  const double step_s = std::max(time_s - std::exchange(filters.time_s, time_s), 1e-4);

  // The pupil is where one sees from, but the scene should not twitch with each glance.
  filters.pupil_offset += both_open * lag_share(step_s, 0.6) * (pupil_offset - filters.pupil_offset);
  const vec2 bearing = filters.bearing.next(sockets + filters.pupil_offset * head.skull_size, step_s);
  const float ipd_m = profile.ipd_mm.value_or(measured_ipd_mm()) / 1000;
  const float distance_m =
      ipd_m / spacing_per_skull_.value * std::exp(filters.log_distance.next(log_distance, step_s));

  const mat3 turn = screen_from_camera(profile.camera);
  const vec3 centre_m = camera_position_m(profile) + turn * glm::normalize(vec3(bearing, 1)) * distance_m;
  const vec3 half_m = turn * glm::normalize(filters.across.next(head.across, step_s)) * (ipd_m / 2);
  return {.time_s = time_s,
          .found = true,
          .left_m = centre_m - half_m,
          .right_m = centre_m + half_m,
          .left_open = head.left_open,
          .right_open = head.right_open};
}

}  // namespace oriel
