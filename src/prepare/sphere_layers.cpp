#include "prepare/sphere_layers.hpp"

#include <atomic>
#include <glm/trigonometric.hpp>
#include <mutex>
#include <utility>

#include "prepare/deepen.hpp"
#include "prepare/mesher.hpp"
#include "prepare/settle.hpp"
#include "prepare/sheet.hpp"
#include "scene/sphere_sampling.hpp"

// The belt round the horizon is cut into four charts, which keep the panorama's own pixels, and each pole
// gets one. They hold half the texels of a cube map that is as sharp. Each is prepared as a photo, with a
// margin from its neighbours, so that it knows of the edges whose hidden bands reach into it.

namespace oriel {
namespace {

constexpr float cap_rad = glm::radians(45.0f);
/// A picture that ends below this latitude needs no chart for the pole.
constexpr float highest_belt_deg = 60;
constexpr float least_margin_rad = glm::radians(3.0f);
constexpr float most_margin_rad = glm::radians(14.0f);
constexpr float seen_slack_rad = glm::radians(8.0f);
/// Parallax in texels grows away from a chart's equator.
constexpr float usual_stretch = 1.15f;
/// Visible surfaces agree between charts, and need only this much overlap.
constexpr float overlap_px = 2;

struct ChartPlan {
  mat3 world_from_chart{1};
  bool is_cap = false;
  /// The angles that the chart answers for. A cap answers for the disc within them.
  vec2 low;
  vec2 high;
};

std::vector<ChartPlan> plan_charts(const SpherePart& part) {
  std::vector<ChartPlan> plans;
  vec2 belt_deg(part.north_deg - part.height_deg, part.north_deg);
  for (const int end : {0, 1}) {
    const float sign = end == 0 ? -1 : 1;
    if (sign * belt_deg[end] <= highest_belt_deg) continue;
    belt_deg[end] = sign * glm::degrees(cap_rad);
    plans.push_back({.world_from_chart = world_from_view({.pitch_deg = sign * 90}),
                     .is_cap = true,
                     .low = vec2(-cap_rad),
                     .high = vec2(cap_rad)});
  }
  if (belt_deg[0] >= belt_deg[1]) return plans;
  const int count = static_cast<int>(std::ceil(part.width_deg / 100));
  const float width_deg = part.width_deg / static_cast<float>(count);
  for (int i = 0; i < count; ++i) {
    const float yaw_deg = part.west_deg + (static_cast<float>(i) + (part.wraps() ? 0 : 0.5f)) * width_deg;
    plans.push_back({.world_from_chart = world_from_view({.yaw_deg = yaw_deg}),
                     .low = glm::radians(vec2(-width_deg / 2, belt_deg[0])),
                     .high = glm::radians(vec2(width_deg / 2, belt_deg[1]))});
  }
  return plans;
}

bool is_seen(const ChartPlan& plan, std::span<const vec3> seen, float slack_rad) {
  return seen.empty() || std::ranges::any_of(seen, [&](vec3 direction) {
           const vec3 local = direction * plan.world_from_chart;
           if (plan.is_cap) return -local.z > std::cos(cap_rad + slack_rad);
           const vec2 angles = angles_of(local);
           return glm::clamp(angles, plan.low - slack_rad, plan.high + slack_rad) == angles;
         });
}

/// A chart's part of the panorama.
struct Cutting {
  Image<Rgba8> colour;
  Image<float> inverse_depth;
  Rect depth_area;
  SphereGrid grid;
  Image<Rgba16> deep;  ///< In place of `colour`, if the panorama has it.
};

/// Columns past either side wrap round.
template <class T>
Image<T> wrapped_crop(ImageView<const T> image, Point low, Point high) {
  Image<T> crop({.width = high.x - low.x, .height = high.y - low.y});
  parallel_for(crop.height(), [&](int y) {
    for (int x = 0; x < crop.width(); ++x)
      crop(x, y) = image((low.x + x + image.width()) % image.width(), low.y + y);
  });
  return crop;
}

Cutting cut_belt(const Panorama& panorama, const ChartPlan& plan, float margin_rad) {
  const Size size = panorama.colour.size();
  const SphereGrid source = grid_of(size, panorama.part);
  const vec2 axis_px = source.pixel_at(angles_of(-plan.world_from_chart[2]));
  const auto limited = [&](vec2 corner, Size within) {
    const vec2 inner = glm::clamp(corner, vec2(0), extent_of(within));
    return Point(panorama.part.wraps() ? corner.x : inner.x, inner.y);
  };
  const auto edge_at = [&](vec2 angles) { return axis_px + 0.5f + angles * source.px_per_rad; };
  const Point low = limited(glm::floor(edge_at({plan.low.x - margin_rad, plan.high.y + margin_rad})), size);
  const Point high = limited(glm::ceil(edge_at({plan.high.x + margin_rad, plan.low.y - margin_rad})), size);

  const Size depth_size = panorama.inverse_depth.size();
  const vec2 texel_px = extent_of(size) / extent_of(depth_size);
  const Point depth_low = limited(glm::floor(vec2(low) / texel_px), depth_size);
  const Point depth_high = limited(glm::ceil(vec2(high) / texel_px), depth_size);
  const Point area_low(glm::round(vec2(depth_low) * texel_px));
  const Point area_size = Point(glm::round(vec2(depth_high) * texel_px)) - area_low;
  return {
      .colour = panorama.deep.empty() ? wrapped_crop(panorama.colour, low, high) : Image<Rgba8>(),
      .inverse_depth = wrapped_crop(panorama.inverse_depth, depth_low, depth_high),
      .depth_area = {area_low.x - low.x, area_low.y - low.y, area_size.x, area_size.y},
      .grid = {.centre_px = axis_px - vec2(low), .centre_angles = vec2(0), .px_per_rad = source.px_per_rad},
      .deep = panorama.deep.empty() ? Image<Rgba16>() : wrapped_crop(panorama.deep.pixels, low, high)};
}

Cutting cut_cap(const Panorama& panorama, const ChartPlan& plan, float margin_rad) {
  const float span_deg = 2 * glm::degrees(cap_rad + margin_rad);
  const SpherePart square{-span_deg / 2, span_deg / 2, span_deg, span_deg};
  const auto size_like = [&](Size source) {
    const int side =
        1 + static_cast<int>(span_deg / panorama.part.height_deg * static_cast<float>(source.height));
    return Size{.width = side, .height = side};
  };
  const auto resample = [&]<class T>(ImageView<const T> source, Size size) {
    const SphereGrid grid = grid_of(size, square);
    return resample_sphere(source, panorama.part, size, [&](vec2 texel) {
      return plan.world_from_chart * direction_of(grid.angles_at(texel));
    });
  };
  const Size size = size_like(panorama.colour.size());
  const Size depth_size = size_like(panorama.inverse_depth.size());
  return {
      .colour = panorama.deep.empty() ? resample(panorama.colour, size) : Image<Rgba8>(),
      .inverse_depth = resample(panorama.inverse_depth, depth_size.width < size.width ? depth_size : size),
      .depth_area = {.width = size.width, .height = size.height},
      .grid = grid_of(size, square),
      .deep = panorama.deep.empty() ? Image<Rgba16>() : resample(panorama.deep.pixels, size)};
}

/// A cap of a cropped panorama was prepared with the picture's border carried on.
void blacken_outside(Chart& chart, const SpherePart& part) {
  const SphereGrid source = grid_of({.width = 1, .height = 1}, part);
  parallel_for(chart.size.height, [&](int y) {
    for (int x = 0; x < chart.size.width; ++x) {
      const vec2 place = glm::abs(source.pixel_at(angles_of(chart.direction_at({x, y}))));
      if (place.y <= 0.5f && (part.wraps() || place.x <= 0.5f)) continue;
      for (int row = y; row < chart.colour.height(); row += chart.size.height) {
        chart.colour(x, row) = {.r = 0, .g = 0, .b = 0, .a = chart.colour(x, row).a};
        if (!chart.deep.empty()) chart.deep(x, row) = widened(chart.colour(x, row));
      }
    }
  });
}

/// `picture` is where the panorama's pixels lie in the layers.
LayerMesh mesh_chart(const LayeredImage& layers, const ChartPlan& plan, const SphereGrid& grid, Rect picture,
                     float shift_px_m, float margin_rad) {
  const float radius_px = -grid.px_per_rad.y;
  const auto columns = [&](int layer, int y) -> ColumnSpan {
    // Each chart guesses its own hidden surfaces, which may lie at other depths than its neighbour's.
    const float overlap_rad = overlap_px / radius_px + (layer > 0 ? margin_rad / 3 : 0);
    const float latitude = grid.angles_at({0, static_cast<float>(y) + 0.5f}).y;
    if (y < picture.y - 1 || y >= picture.y + picture.height || latitude < plan.low.y - overlap_rad ||
        latitude > plan.high.y + overlap_rad)
      return {};
    const float half_rad =
        plan.is_cap ? std::acos(std::min(1.0f, std::cos(cap_rad + overlap_rad) / std::cos(latitude)))
                    : plan.high.x + overlap_rad;
    const float half_px = half_rad * grid.px_per_rad.x;
    return {.begin = std::max(picture.x - 1, static_cast<int>(grid.centre_px.x - half_px)),
            .end = std::min(picture.x + picture.width, static_cast<int>(grid.centre_px.x + half_px) + 1)};
  };
  const auto place = [&](vec2 texel, float height_px) {
    return direction_of(grid.angles_at(texel)) * (radius_px + height_px);
  };
  return mesh_layers(layers, {.shift_px_m = shift_px_m, .columns = columns, .place = place});
}

Result<Chart> prepare_chart(const Panorama& panorama, const ChartPlan& plan, const PrepareOptions& options,
                            float margin_rad, float usual_span, const SeenElsewhere& seen_elsewhere,
                            const Monitor& monitor) {
  Cutting cutting = (plan.is_cap ? cut_cap : cut_belt)(panorama, plan, margin_rad);
  if (!cutting.deep.empty()) cutting.colour = narrowed(cutting.deep);
  const SeenElsewhere seen_from_chart = [&, source = grid_of(panorama.colour.size(), panorama.part)](
                                            vec2 texel, float inverse_depth) {
    return seen_elsewhere(
        source.pixel_at(angles_of(plan.world_from_chart * direction_of(cutting.grid.angles_at(texel)))),
        inverse_depth);
  };
  const PhotoPart part{.colour = cutting.colour,
                       .lens = {.focal_px = glm::abs(cutting.grid.px_per_rad)},
                       .inverse_depth = cutting.inverse_depth,
                       .depth_area = cutting.depth_area,
                       .least_span = usual_span,
                       .seen_elsewhere = seen_elsewhere ? seen_from_chart : nullptr};
  ORIEL_TRY(LayeredImage layers, prepare(part, options, monitor));
  if (!cutting.deep.empty()) deepen(layers, part, {cutting.deep, panorama.deep.space});
  const Point corner(layers.lens.centre_px);
  Chart chart{.world_from_chart = plan.world_from_chart,
              .grid = cutting.grid,
              .size = layers.size,
              .depth = layers.depth};
  chart.grid.centre_px += corner;
  chart.mesh = mesh_chart(layers, plan, chart.grid,
                          {corner.x, corner.y, cutting.colour.width(), cutting.colour.height()},
                          options.shift_px_m, margin_rad);
  chart.colour = std::move(layers.colour);
  chart.deep = std::move(layers.deep);
  if (plan.is_cap && !panorama.part.whole()) blacken_outside(chart, panorama.part);
  return chart;
}

}  // namespace

Result<SphereScene> prepare_sphere(const Panorama& panorama, const SphereOptions& options,
                                   const Monitor& monitor) {
  const InverseDepthRange depth = depth_range_of(panorama.inverse_depth);
  const float px_per_rad = -grid_of(panorama.colour.size(), panorama.part).px_per_rad.y;
  // A still eye gets the edges of a small move, as a photo's does.
  const float reach_m = std::max(options.reach_m, std::min(0.02f / std::max(depth.span(), 1e-9f), 1e3f));
  const float margin_rad = std::max(std::clamp(reach_m * depth.span(), least_margin_rad, most_margin_rad),
                                    std::min(4 * overlap_px / px_per_rad, cap_rad / 2));
  const PrepareOptions layering{
      .shift_px_m = usual_stretch * reach_m * px_per_rad, .fill = options.fill, .inpaint = options.inpaint};

  // Charts must agree on what is a cliff, and a blank one must not make cliffs of its noise.
  const float usual_span = full_disparity / disparity_scale(panorama.inverse_depth, 0).per_unit;

  std::vector plans = plan_charts(panorama.part);
  std::erase_if(plans, [&](const ChartPlan& plan) {
    return !is_seen(plan, options.seen, seen_slack_rad + margin_rad / 3);
  });

  // Two at a time fill the gaps in each other's use of the cores. More would only take memory.
  const auto count = static_cast<int>(plans.size());
  std::vector<Result<Chart>> charts(count);
  std::atomic<int> next = 0;
  std::mutex reporting;
  int done = 0;
  monitor.progress("Preparing", 0);
  parallel_for(options.fill == Fill::learned ? 1 : 2, [&](int) {
    for (int i = next++; i < count; i = next++) {
      charts[i] = monitor.cancelled()
                      ? fail(Errc::cancelled, "stopped while the panorama was being prepared")
                      : prepare_chart(panorama, plans[i], layering, margin_rad, usual_span,
                                      options.seen_elsewhere, {.cancelled = monitor.cancelled});
      const std::scoped_lock lock(reporting);
      monitor.progress("Preparing", static_cast<double>(++done) / count);
    }
  });
  SphereScene scene{.depth_error = mesh_error_px / layering.shift_px_m, .space = panorama.deep.space};
  for (Result<Chart>& chart : charts) {
    ORIEL_TRY(scene.charts.emplace_back(), std::move(chart));
  }
  return scene;
}

}  // namespace oriel
