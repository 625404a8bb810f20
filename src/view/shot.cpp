#include "view/shot.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <vector>

namespace oriel {
namespace {

/// The photo is extended by at most this share of its longer side. Beyond that a frame is black.
constexpr float widest_margin = 0.25f;
/// The cubic filter hides this much reduction, and resampling twice would only soften the picture.
constexpr float least_unfiltered_scale = 0.9f;

std::vector<View> sample_views(const Shot& shot) {
  const int count = shot.motion ? 32 : 1;
  std::vector<View> views;
  views.reserve(count);
  for (int i = 0; i < count; ++i)
    views.push_back(shot.view(static_cast<float>(i) / static_cast<float>(count)));
  return views;
}

/// The part of `[0, extent)` that covers the span from `least` to `most`, and the margins for what lies
/// outside.
struct Span {
  int first, count, before, after;
};

Span span_of(float least, float most, int extent, float widest_margin_px) {
  // Room for the filter's taps, and context for the fill.
  constexpr float spare_px = 16;
  const auto last = static_cast<float>(extent - 1);
  const auto first = static_cast<int>(std::clamp(least - spare_px, 0.0f, std::max(0.0f, last - spare_px)));
  const auto end = static_cast<int>(std::clamp(most + spare_px, std::min(last, spare_px), last)) + 1;
  const auto margin = [&](float excess) {
    return static_cast<int>(std::ceil(std::clamp(excess, 0.0f, widest_margin_px)));
  };
  return {.first = first, .count = end - first, .before = margin(-least), .after = margin(most - last)};
}

}  // namespace

Coverage coverage_of(std::span<const View> views, Size frame, const PhotoCamera& photo,
                     InverseDepthRange depth) {
  const float scale = demand_of(views, frame, photo.lens, depth).magnification;
  const auto reduced = [&](int side) {
    return std::max(1, static_cast<int>(std::lround(scale * static_cast<float>(side))));
  };
  const Size scaled = scale < least_unfiltered_scale
                          ? Size{reduced(photo.size.width), reduced(photo.size.height)}
                          : photo.size;

  const Lens lens = resized(photo.lens, photo.size, scaled);
  const Demand demand = demand_of(views, frame, lens, depth);
  const float widest_px = widest_margin * static_cast<float>(std::max(scaled.width, scaled.height));
  const Span x = span_of(demand.least_px.x, demand.most_px.x, scaled.width, widest_px);
  const Span y = span_of(demand.least_px.y, demand.most_px.y, scaled.height, widest_px);
  return {.scaled = scaled,
          .crop = {.x = x.first, .y = y.first, .width = x.count, .height = y.count},
          .margins = {.left = x.before, .top = y.before, .right = x.after, .bottom = y.after},
          .lens = cropped(lens, vec2(x.first, y.first)),
          // Nothing is hidden by more than the photo is large.
          .shift_px_m = std::min(demand.shift_px_m, 4 * widest_px / std::max(depth.span(), 1e-9f))};
}

Size default_frame(Size photo, bool video) {
  if (!video) return photo;
  const double scale = std::min(1.0, 1920.0 / std::max(photo.width, photo.height));
  const auto even = [&](int side) {
    return std::max(2, static_cast<int>(std::lround(scale * side)) / 2 * 2);
  };
  return {.width = even(photo.width), .height = even(photo.height)};
}

Result<Shot> plan_shot(const PhotoCamera& photo, ImageView<const float> inverse_depth,
                       const ShotOptions& options) {
  DepthSummary depth = summarise(inverse_depth);
  // A flat picture has no parallax, so it is made to slide as if it stood before the sky.
  if (depth.usual.span() <= 1e-4f * depth.usual.nearest && options.motion)
    depth.usual.farthest = depth.subject = 0;

  const Size frame = options.frame;
  const vec2 ratio = vec2(frame.width, frame.height) / vec2(photo.size.width, photo.size.height);
  const float covering_focal_px = photo.lens.focal_px.x * std::max(ratio.x, ratio.y);
  // An eye that walks up to the subject cannot hold it still.
  const bool can_hold_subject = 1 + options.eye_m.z * depth.subject > 0.5f;
  Shot shot{.frame = frame,
            .rest = {.eye_m = options.eye_m,
                     .look = options.look,
                     .inverse_focus = options.focus_m    ? 1 / *options.focus_m
                                      : can_hold_subject ? depth.subject
                                                         : 0,
                     .lens = centred_lens(frame, covering_focal_px * options.zoom.value_or(1))},
            .motion = options.motion,
            .depth = depth.usual};
  ORIEL_CHECK(check_view(shot.rest, depth.all));

  // A motion's size depends on the zoom, and the zoom on the motion; a few rounds settle both.
  const float slack_px = unnoticed_margin * static_cast<float>(photo.size.width);
  for (int round = 0; round < 3; ++round) {
    const std::vector<View> views = sample_views(shot);
    for (const View& view : views) ORIEL_CHECK(check_view(view, depth.all));
    if (options.zoom) break;
    const float wanted_px =
        shot.rest.lens.focal_px.x * zoom_to_hide_borders(views, frame, photo, inverse_depth, slack_px);
    shot.rest.lens.focal_px =
        vec2(std::clamp(wanted_px, covering_focal_px, most_default_zoom * covering_focal_px));
  }
  shot.coverage = coverage_of(sample_views(shot), frame, photo, depth.all);
  return shot;
}

}  // namespace oriel
