#include "prepare/junctions.hpp"

#include <optional>
#include <utility>

namespace oriel {
namespace {

/// The direction is measured over this share of the picture's side.
constexpr float fitted_share = 0.035f;
/// An outline that strays from its line by more than this share of that length has no direction.
constexpr float most_stray = 0.07f;
bool ends_under_something(const Image<float>& disparity, const Cliff& cliff, int gap_px) {
  const float near = at(disparity, cliff.at);
  if (near - at(disparity, cliff.across) < 1.5f * least_cliff) return false;
  const auto is_beside_it = [&](Point p) {
    return std::ranges::any_of(eight_ways, [&](Point way) {
      return at(disparity, clamped(disparity.size(), p + gap_px * way)) > near + 2 * least_cliff;
    });
  };
  return is_beside_it(cliff.at) && is_beside_it(cliff.across);
}

/// Fits a line to the cliffs round `end` that part the same two surfaces.
std::optional<Junction> junction_at(const Image<float>& disparity, const std::vector<Cliff>& cliffs,
                                    const Cliff& end, int radius_px) {
  const auto sides_of = [&](const Cliff& cliff) {
    return vec2(at(disparity, cliff.at), at(disparity, cliff.across));
  };
  const auto row_of = [](const Cliff& cliff) { return std::min(cliff.at.y, cliff.across.y); };
  const vec2 sides = sides_of(end);
  Junction junction{.cliff = end};
  vec2 sum(0);
  vec3 squares(0);
  vec2 uphill(0);
  float count = 0;
  for (auto it = std::ranges::lower_bound(cliffs, end.at.y - radius_px, {}, row_of);
       it != cliffs.end() && row_of(*it) <= end.at.y + radius_px; ++it) {
    const int apart = length_squared(it->at - end.at);
    if (apart > radius_px * radius_px || glm::length(sides_of(*it) - sides) > (sides.x - sides.y) / 2)
      continue;
    const vec2 offset = vec2(it->at + it->across) / 2.0f - vec2(end.at);
    sum += offset;
    squares += vec3(offset * offset, offset.x * offset.y);
    uphill += vec2(it->at - it->across);
    count += 1;
    if (4 * apart <= radius_px * radius_px && apart > length_squared(junction.cliff.at - end.at))
      junction.cliff = *it;
  }
  const vec2 mean = sum / count;
  const vec3 spread = squares / count - vec3(mean * mean, mean.x * mean.y);
  const float stray_squared = (spread.x + spread.y) / 2 - std::hypot((spread.x - spread.y) / 2, spread.z);
  const float angle = std::atan2(2 * spread.z, spread.x - spread.y) / 2;
  const vec2 along(std::cos(angle), std::sin(angle));
  const float back_px = glm::dot(mean, along);
  const auto radius = static_cast<float>(radius_px);
  // One that goes on past `end` only runs beside the nearer thing.
  if (std::abs(back_px) < radius / 4 || stray_squared > std::pow(most_stray * radius, 2.0f))
    return std::nullopt;
  junction.at = vec2(end.at) + mean - back_px * along;
  junction.ahead = back_px > 0 ? -along : along;
  junction.to_near = perpendicular(along) * (glm::dot(perpendicular(along), uphill) > 0 ? 1.0f : -1.0f);
  return junction;
}

}  // namespace

std::vector<Junction> find_junctions(const Image<float>& disparity, const std::vector<Cliff>& cliffs) {
  const Size size = disparity.size();
  const int radius_px = std::max(12, static_cast<int>(fitted_share * side_of(size)));
  // Outlines are uncertain this close to each other.
  const int gap_px = radius_px / 4;
  const std::vector is_end = parallel_map(cliffs, [&](const Cliff& cliff) -> std::uint8_t {
    return ends_under_something(disparity, cliff, gap_px);
  });
  // One for each cell is enough, and bounds the work.
  const int cell_px = radius_px / 2;
  Mask taken({.width = size.width / cell_px + 1, .height = size.height / cell_px + 1}, 0);
  std::vector<Cliff> ends;
  for (std::size_t i = 0; i < cliffs.size(); ++i)
    if (is_end[i] != 0 && std::exchange(at(taken, cliffs[i].at / cell_px), 1) == 0) ends.push_back(cliffs[i]);
  return collect_rows<Junction>(static_cast<int>(ends.size()), [&](int i, std::vector<Junction>& found) {
    if (const std::optional junction = junction_at(disparity, cliffs, ends[i], radius_px))
      found.push_back(*junction);
  });
}

}  // namespace oriel
