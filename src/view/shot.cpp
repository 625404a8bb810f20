#include "view/shot.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <vector>

#include "view/composition.hpp"

namespace oriel {
namespace {

/// The photo is extended by at most this share of its longer side. Beyond that a frame is black.
constexpr float widest_margin = 0.25f;
/// A thin strip is extended by at most this many times its thickness.
constexpr float widest_strip_margin = 4;
/// The cubic filter hides this much reduction, and resampling twice would only soften the picture.
constexpr float least_unfiltered_scale = 0.9f;

/// A preset that has no room to go forward still goes this share of its way, or it would not be seen to move.
constexpr float least_forward_share = 0.25f;

vec2 tangent_at(const PhotoCamera& photo, vec2 place) {
  return (place * extent_of(photo.size) - 0.5f - photo.lens.centre_px) / photo.lens.focal_px * vec2(1, -1);
}

/// The most that a motion enlarges any part of the subject.
float growth_of(const Subject& subject, const MotionOptions& motion, const Shot& shot) {
  std::vector depths{subject.inverse_depth};
  for (const Head& head : subject.heads) depths.push_back(head.inverse_depth);
  const int steps = steps_to_sample(motion);
  float growth = 1;
  for (int step = 0; step <= steps; ++step) {
    const View view = view_at(motion, static_cast<float>(step) / static_cast<float>(steps), shot.rest,
                              shot.frame, shot.depth);
    const auto spread = [&](float depth) { return std::max(1 + view.eye_m.z * depth, least_spread); };
    for (const float depth : depths)
      growth = std::max(growth, view.lens.focal_px.x / shot.rest.lens.focal_px.x *
                                    spread(view.inverse_focus) / spread(depth));
  }
  return growth;
}

/// The motion, going only as far forward or back as the frame has room for. An amplitude that was asked for
/// stays, and an intensity above 1 scales the result.
MotionOptions shortened(MotionOptions motion, const Subject& subject, float room, const Shot& shot) {
  if (motion.style.amplitude) return motion;
  const vec3 amplitude = amplitude_of(motion);
  MotionOptions trial = motion;
  trial.intensity = std::min(motion.intensity, 1.0f);
  for (int twentieths = 19; growth_of(subject, trial, shot) > room; --twentieths) {
    const float share = static_cast<float>(twentieths) / 20;
    if (share < least_forward_share) break;
    motion.style.amplitude = trial.style.amplitude = Vec3{amplitude.x, amplitude.y, amplitude.z * share};
  }
  return motion;
}

/// The frame's pixels that the whole photo takes.
vec2 shown_px_of(const Shot& shot, const PhotoCamera& photo) {
  return extent_of(photo.size) * shot.rest.lens.focal_px / photo.lens.focal_px;
}

/// It goes by whole pixels, so that a plain crop is not resampled.
void centre_frame(Shot& shot, const PhotoCamera& photo, vec2 centre) {
  const vec2 slide_px = (centre - 0.5f) * shown_px_of(shot, photo);
  shot.rest.lens.centre_px =
      centred_lens(shot.frame, 1).centre_px - glm::trunc(slide_px + 0.01f * glm::sign(slide_px));
}

/// Fits `motion` to a crop of the subject, and gives that crop's centre.
vec2 aim(Shot& shot, const PhotoCamera& photo, const Subject& subject, CropSize crop,
         const std::optional<MotionOptions>& motion) {
  const Composition composition = compose_crop(subject, crop);
  if (motion) {
    shot.motion = shortened(*motion, composition.subject, room_to_grow(composition, crop), shot);
    const float growth = growth_of(composition.subject, *shot.motion, shot);
    shot.anchor = tangent_at(photo, heading_for(composition, crop, growth));
  }
  return composition.centre;
}

/// Slides the frame by up to `wanted_px` over the photo, one axis at a time, for as far as `border_zoom` asks
/// for no tighter crop.
template <class BorderZoom>
void slide_frame(Shot& shot, vec2 wanted_px, const BorderZoom& border_zoom) {
  if (wanted_px == vec2(0)) return;
  const float allowed = std::max(1.0f, border_zoom()) + 1e-3f;
  for (const int axis : {0, 1}) {
    float& centre_px = shot.rest.lens.centre_px[axis];
    for (int halvings = 0; std::ldexp(std::abs(wanted_px[axis]), -halvings) >= 0.5f; ++halvings) {
      const float step_px = std::ldexp(wanted_px[axis], -halvings);
      centre_px -= step_px;
      if (border_zoom() > allowed)
        centre_px += step_px;
      else if (halvings == 0)
        break;
    }
  }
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
  const float widest_px =
      std::min(widest_margin * static_cast<float>(std::max(scaled.width, scaled.height)),
               widest_strip_margin * static_cast<float>(std::min(scaled.width, scaled.height)));
  const Span x = span_of(demand.least_px.x, demand.most_px.x, scaled.width, widest_px);
  const Span y = span_of(demand.least_px.y, demand.most_px.y, scaled.height, widest_px);
  return {.scaled = scaled,
          .crop = {.x = x.first, .y = y.first, .width = x.count, .height = y.count},
          .margins = {.left = x.before, .top = y.before, .right = x.after, .bottom = y.after},
          .lens = cropped(lens, vec2(x.first, y.first)),
          // Nothing is hidden by more than the photo is large.
          .shift_px_m = std::min(demand.shift_px_m, 4 * widest_px / std::max(depth.span(), 1e-9f))};
}

std::vector<PathSample> path_samples(const Keyframes& keys, const std::optional<MotionOptions>& motion,
                                     double duration_s, bool wide) {
  std::vector<PathSample> samples;
  const auto add = [&](double phase) {
    samples.push_back({.phase = phase, .side = wide ? -0.5f : 0});
    if (wide) samples.push_back({.phase = phase, .side = 0.5f});
  };
  for (const double time_s : keys.telling_times_s()) add(time_s / duration_s);
  const int steps = motion ? steps_to_sample(*motion) : 0;
  for (int step = 1; step <= steps; ++step) add(static_cast<double>(step) / steps);
  return samples;
}

std::vector<View> sample_views(const Shot& shot) {
  const bool wide = shot.rig.parallax > 0 || shot.rig.metres > 0;
  std::vector<View> views;
  for (const PathSample& sample : path_samples(shot.keys, shot.motion, shot.duration_s, wide))
    views.push_back(shot.view(sample.phase, sample.side));
  return views;
}

View Shot::view(double phase, float side) const {
  View seen = keys.curves.empty() ? rest : keys.view_at(phase * duration_s, rest, frame);
  const float baseline_m = rig.metres > 0 ? rig.metres : baseline_for(rig.parallax, seen.lens, frame, depth);
  if (motion) seen = view_at(*motion, phase, seen, frame, depth, anchor);
  return beside(seen, side * baseline_m);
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
  DepthSummary depth = summarise(photo, inverse_depth);
  const Size frame = options.frame;
  CropSize crop = crop_size(photo.size, extent_of(frame), options.zoom.value_or(1));
  const bool follows = options.follows_subject();
  const Subject subject = options.focus_at  ? subject_at(inverse_depth, *options.focus_at)
                          : options.subject ? *options.subject
                                            : find_subject(inverse_depth);
  float inverse_focus = follows ? compose_crop(subject, crop).subject.inverse_depth : subject.inverse_depth;
  // A flat picture has no parallax, so it is made to slide as if it stood before the sky.
  if (depth.usual.span() <= 1e-4f * depth.usual.nearest && (options.motion || options.rig.parallax > 0)) {
    depth.usual.farthest = 0;
    if (options.motion && !options.focus_at) inverse_focus = 0;
  }
  // An eye that walks up to the subject cannot hold it still.
  const auto walks_up = [&](double time_s) {
    return 1 + options.keys.eye_at(time_s, options.eye_m).z * inverse_focus <= 0.5f;
  };
  if (!options.focus_at && std::ranges::any_of(options.keys.telling_times_s(), walks_up)) inverse_focus = 0;

  const vec2 photo_px = extent_of(photo.size);
  const vec2 ratio = extent_of(frame) / photo_px;
  const float covering_focal_px = photo.lens.focal_px.x * std::max(ratio.x, ratio.y);
  Shot shot{.frame = frame,
            .rest = {.eye_m = options.eye_m,
                     .look = options.look,
                     .inverse_focus = options.focus_m ? 1 / *options.focus_m : inverse_focus,
                     .lens = centred_lens(frame, covering_focal_px * crop.zoom)},
            .motion = options.motion,
            .depth = depth.usual,
            .anchor = tangent_at(photo, subject.point),
            .keys = options.keys,
            .duration_s = options.duration_s,
            .rig = options.rig};
  ORIEL_CHECK(check_view(shot.keys.view_at(0, shot.rest, frame), depth.all));

  // A motion's size depends on the zoom, and the zoom on the motion; a few rounds settle both.
  const auto border_zoom = [&] {
    return zoom_to_hide_borders(sample_views(shot), frame, photo, inverse_depth,
                                unnoticed_margin * photo_px.x);
  };
  // A little of the extended border is better than a cut head.
  const float most_zoom = std::min(most_default_zoom, follows ? most_zoom_keeping(subject, crop) : INFINITY);
  for (int round = 0; round < 3; ++round) {
    if (follows) centre_frame(shot, photo, within_rim(aim(shot, photo, subject, crop, options.motion), crop));
    for (const View& view : sample_views(shot)) ORIEL_CHECK(check_view(view, depth.all));
    if (options.zoom) break;
    crop.zoom = std::clamp(crop.zoom * border_zoom(), 1.0f, most_zoom);
    shot.rest.lens.focal_px = vec2(covering_focal_px * crop.zoom);
  }
  if (follows) centre_frame(shot, photo, aim(shot, photo, subject, crop, options.motion));
  if (options.crop_at) {
    const vec2 shown_px = shown_px_of(shot, photo);
    const vec2 room_px = glm::max((shown_px - extent_of(frame)) / 2.0f, 0.0f);
    slide_frame(shot, glm::trunc(glm::clamp((*options.crop_at - 0.5f) * shown_px, -room_px, room_px)),
                border_zoom);
  }
  for (const View& view : sample_views(shot)) ORIEL_CHECK(check_view(view, depth.all));
  return shot;
}

}  // namespace oriel
