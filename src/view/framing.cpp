#include "view/framing.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <limits>
#include <vector>

#include "core/formatted.hpp"
#include "core/statistics.hpp"

namespace oriel {

float depth_at(ImageView<const float> inverse_depth, vec2 share) {
  const auto index = [](float part, int count) {
    return std::clamp(static_cast<int>(part * static_cast<float>(count)), 0, count - 1);
  };
  return inverse_depth(index(share.x, inverse_depth.width()), index(share.y, inverse_depth.height()));
}

DepthSummary summarise(ImageView<const float> inverse_depth) {
  InverseDepthRange all{.farthest = inverse_depth(0, 0), .nearest = inverse_depth(0, 0)};
  for (int y = 0; y < inverse_depth.height(); ++y) {
    const auto [least, most] = std::ranges::minmax(std::span(inverse_depth.row(y), inverse_depth.width()));
    all = {.farthest = std::min(all.farthest, least), .nearest = std::max(all.nearest, most)};
  }

  constexpr int cells = 128;
  std::vector<float> values;
  for (int y = 0; y < cells; ++y)
    for (int x = 0; x < cells; ++x)
      values.push_back(depth_at(inverse_depth, (vec2(x, y) + 0.5f) / float{cells}));

  // A small subject before a flat backdrop is all "stray", so the trimmed range is trusted only if it is
  // wide.
  const InverseDepthRange trimmed{.farthest = quantile(values, 0.002f), .nearest = quantile(values, 0.998f)};
  return {.all = all, .usual = trimmed.span() > 0.02f * all.span() ? trimmed : all};
}

float zoom_to_hide_borders(std::span<const View> views, Size frame, const PhotoCamera& photo,
                           ImageView<const float> inverse_depth, float slack_px) {
  constexpr int points_per_side = 256;
  const vec2 half_frame = vec2(frame.width, frame.height) / 2.0f;
  const vec2 extent = vec2(photo.size.width, photo.size.height) + 2 * slack_px;
  float zoom = 0;
  for (const View& view : views) {
    const Rays rays = rays_of(view, photo.lens);
    for (int i = 0; i <= points_per_side; ++i) {
      const float along = static_cast<float>(i) / points_per_side;
      for (const vec2 share : {vec2(along, 0), vec2(along, 1), vec2(0, along), vec2(1, along)}) {
        const vec2 point_px = share * extent - slack_px;
        float depth = depth_at(inverse_depth, point_px / extent_of(photo.size));
        if (photo.changing_depth)
          depth = i % 2 == 0 ? photo.changing_depth->farthest : photo.changing_depth->nearest;
        const auto seen = project(rays, point_px - 0.5f, depth);
        if (!seen) continue;
        const vec2 reach = glm::abs(*seen + 0.5f - half_frame) / half_frame;
        zoom = std::max(zoom, 1 / std::max({reach.x, reach.y, 1e-3f}));
      }
    }
  }
  return zoom;
}

Result<> check_slide(std::span<const View> views, const PhotoCamera& photo, InverseDepthRange depth,
                     const Monitor& monitor) {
  constexpr float bearable = 0.25f;
  float aside = 0;
  float back = 0;
  for (const View& view : views) {
    const float depth_span =
        std::max(depth.nearest, view.inverse_focus) - std::min(depth.farthest, view.inverse_focus);
    const float per_m = depth_span / std::max(1.0f, 1 + view.eye_m.z * view.inverse_focus);
    aside = std::max(aside, glm::length(vec2(view.eye_m) * photo.lens.focal_px) * per_m);
    // Going back slides the photo's ends, and the rest less, so something is always left to see.
    back = std::max(back, view.eye_m.z * per_m / 2);
  }
  aside /= static_cast<float>(std::max(photo.size.width, photo.size.height));
  if (std::max(aside, back) <= bearable) return {};
  const std::string message = formatted(
      "the eye is so far {} that part of the photo slides by {:.0f}% of its length; --eye, --baseline and "
      "keyframes are in metres, as in 0.063, so give less, or in a window a lower --strength",
      aside > back ? "aside" : "back", 100 * std::max(aside, back));
  if (aside > 1) return fail(Errc::bad_option, "{}", message);
  monitor.warn(message);
  return {};
}

Demand demand_of(std::span<const View> views, Size frame, const Lens& photo, InverseDepthRange depth) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  Demand demand{.least_px = vec2(infinity), .most_px = vec2(-infinity)};
  const vec2 last(frame.width - 1, frame.height - 1);
  for (const View& view : views) {
    const Rays rays = rays_of(view, photo);
    for (const vec2 corner : {vec2(0), vec2(last.x, 0), vec2(0, last.y), last}) {
      const EpipolarLine line = rays.through(corner);
      for (const vec2 end : {line.at(depth.farthest), line.at(depth.nearest)}) {
        demand.least_px = glm::min(demand.least_px, end);
        demand.most_px = glm::max(demand.most_px, end);
      }
      demand.shift_px_m = std::max(demand.shift_px_m, glm::length(line.slope));
    }
    demand.magnification = std::max(demand.magnification, view.lens.focal_px.x / photo.focal_px.x);
  }
  return demand;
}

}  // namespace oriel
