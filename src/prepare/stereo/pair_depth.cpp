#include "prepare/stereo/pair_depth.hpp"

#include <glm/trigonometric.hpp>

#include "core/statistics.hpp"
#include "scene/sphere_sampling.hpp"

namespace oriel {
namespace {

bool is_vr180(const StereoRig& rig) { return rig.part == front_hemisphere; }

PairShape shape_of(const StereoRig& rig) {
  if (!rig.part || is_vr180(rig)) return PairShape::flat;
  return rig.part->wraps() ? PairShape::ring : PairShape::strip;
}

// VR180 comes from two fixed cameras, whose views meet in the planes through both. In a hemisphere with its
// poles to the left and right, those planes are the rows.

Image<Rgba8> with_poles_aside(ImageView<const Rgba8> eye) {
  const Image<Rgba8> small = filtered_down(eye, matching_size(eye.size()));
  const SphereGrid grid = grid_of(small.size(), front_hemisphere);
  return resample_sphere(small.view(), front_hemisphere, small.size(), [&](vec2 texel) {
    const vec2 angles = grid.angles_at(texel);
    const vec3 direction = direction_of({angles.y, angles.x});
    return vec3(direction.y, direction.x, direction.z);
  });
}

vec2 place_with_poles_aside(const SphereGrid& grid, vec2 texel) {
  const vec3 direction = direction_of(grid.angles_at(texel));
  const vec2 angles = angles_of({direction.y, direction.x, direction.z});
  return grid.pixel_at({angles.y, angles.x});
}

/// Picks, so that no value is made up between two surfaces.
template <class Place>
EyeDepth picked(const EyeDepth& depth, const Place& place) {
  const Size size = depth.measured.size();
  EyeDepth result{Image<float>(size), Mask(size)};
  parallel_texels(size, [&](Point p) {
    const Point from = texel_near(size, place(vec2(p)));
    at(result.inverse_depth, p) = at(depth.inverse_depth, from);
    at(result.measured, p) = at(depth.measured, from);
  });
  return result;
}

/// Stitchers bring the eyes together above and below, which would read as a hole in the ceiling and the
/// floor. So the depth of the last latitude that can be trusted closes over each pole.
void close_poles(EyeDepth& depth, const SpherePart& part) {
  constexpr float trusted_deg = 62;
  constexpr float fade_deg = 10;
  const Size size = depth.measured.size();
  const SphereGrid grid = grid_of(size, part);
  for (const float side : {1.0f, -1.0f}) {
    const float rim_y = grid.pixel_at({grid.centre_angles.x, glm::radians(side * trusted_deg)}).y;
    if (!inside(size, {0, rounded(rim_y)})) continue;
    const float* const rim = depth.inverse_depth.row(rounded(rim_y));
    const float level = quantile({rim, rim + size.width}, 0.5f) / std::sin(glm::radians(trusted_deg));
    parallel_for(size.height, [&](int y) {
      const float latitude = side * grid.angles_at(vec2(0, y)).y;
      const float share = glm::smoothstep(trusted_deg, trusted_deg + fade_deg, glm::degrees(latitude));
      for (int x = 0; x < size.width && share > 0; ++x) {
        depth.inverse_depth(x, y) = glm::mix(depth.inverse_depth(x, y), level * std::sin(latitude), share);
        if (share > 0.5f) depth.measured(x, y) = 0;
      }
    });
  }
}

EyeDepth depth_of(EyeMatch match, Eye eye, const EyeAlignment& alignment, const StereoRig& rig) {
  const Size size = match.disparity.size();
  EyeDepth depth{std::move(match.disparity), std::move(match.measured)};
  if (!rig.part) {
    const float per_px = 1 / (focal_length_px(size.width, rig.fov_deg) * rig.baseline_m);
    for (float& value : depth.inverse_depth.pixels()) value *= per_px;
    return depth;
  }

  const SphereGrid grid = grid_of(size, *rig.part);
  parallel_texels(size, [&](Point p) {
    constexpr float least_baseline = 0.25f;  // Far to the side, the cameras stand one behind the other.
    float& value = at(depth.inverse_depth, p);
    const float angle = value / grid.px_per_rad.x;
    const float seen_baseline =
        is_vr180(rig) ? std::max(least_baseline, std::cos(grid.angles_at(p).x + towards_other(eye) * angle))
                      : 1;
    value = angle / (rig.baseline_m * seen_baseline);
  });
  if (eye == Eye::right) {
    const float width = extent_of(size).x;
    depth = picked(depth, [&](vec2 p) {
      const vec2 place = 2.0f * p - alignment.source_of(p, size);
      return rig.part->wraps() && place.x < -0.5f ? place + vec2(width, 0) : place;
    });
  }
  if (is_vr180(rig)) return picked(depth, [&](vec2 p) { return place_with_poles_aside(grid, p); });
  close_poles(depth, *rig.part);
  return depth;
}

/// The line through pairs of an estimate and a measure, as an offset and a gain, with outliers weighed down.
vec2 robust_line(const std::vector<vec2>& samples) {
  constexpr int rounds = 5;
  glm::dvec2 line(0);
  double scale = INFINITY;
  for (int round = 0; round < rounds; ++round) {
    const auto miss = [&](vec2 sample) {
      return static_cast<float>(std::abs(sample.y - line.x - line.y * sample.x));
    };
    double total = 0;
    glm::dvec4 sums(0);
    for (const glm::dvec2 sample : samples) {
      const double weight = 1 / (1 + std::pow(miss(sample) / scale, 2));
      total += weight;
      sums += weight * glm::dvec4(sample, sample.x * sample);
    }
    sums /= total;
    const double variance = sums.z - sums.x * sums.x;
    line.y = variance > 0 ? (sums.w - sums.x * sums.y) / variance : 0;
    line.x = sums.y - line.y * sums.x;
    scale = std::max(1e-6f, 2 * quantile(parallel_map(samples, miss), 0.5f));
  }
  return line;
}

}  // namespace

std::expected<PairSurvey, PairFault> survey_pair(const EyePair& eyes, const StereoRig& rig) {
  return is_vr180(rig)
             ? survey_pair({with_poles_aside(eyes.left), with_poles_aside(eyes.right)}, shape_of(rig))
             : survey_pair(eyes, shape_of(rig));
}

PairDepth measure_depth(const EyePair& eyes, const EyeAlignment& alignment, const StereoRig& rig) {
  PairMatch match = is_vr180(rig) ? match_pair({with_poles_aside(eyes.left), with_poles_aside(eyes.right)},
                                               alignment, shape_of(rig))
                                  : match_pair(eyes, alignment, shape_of(rig));
  return {depth_of(std::move(match.left), Eye::left, alignment, rig),
          depth_of(std::move(match.right), Eye::right, alignment, rig)};
}

void fill_from_estimate(EyeDepth& depth, const Image<float>& estimate) {
  const Size size = depth.measured.size();
  const auto estimated = [&, scale = extent_of(estimate.size()) / extent_of(size)](Point p) {
    return interpolated(estimate, (vec2(p) + 0.5f) * scale - 0.5f);
  };
  const int step_px = std::max(1, static_cast<int>(side_of(size) / 100));
  std::vector<vec2> samples;
  for (int y = 0; y < size.height; y += step_px)
    for (int x = 0; x < size.width; x += step_px)
      if (depth.measured(x, y) != 0 && std::isfinite(estimated({x, y})))
        samples.emplace_back(estimated({x, y}), depth.inverse_depth(x, y));
  if (samples.empty()) return;
  const vec2 line = robust_line(samples);
  if (line.y <= 0) return;

  // The narrow gaps beside outlines are better filled from the far side than by a blurred estimate.
  Image<float> measured(size);
  std::ranges::copy(depth.measured.pixels(), measured.pixels().begin());
  const Image<float> near_measured = box_mean(measured, 2 * step_px);
  parallel_texels(size, [&](Point p) {
    const float guess = line.x + line.y * estimated(p);
    if (at(depth.measured, p) != 0 || !std::isfinite(guess)) return;
    at(depth.inverse_depth, p) = glm::mix(std::max(guess, 0.0f), at(depth.inverse_depth, p),
                                          glm::smoothstep(0.0f, 0.4f, at(near_measured, p)));
  });
}

}  // namespace oriel
