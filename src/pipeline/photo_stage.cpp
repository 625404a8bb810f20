#include "pipeline/photo_stage.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <utility>

#include "photo/placement.hpp"
#include "pipeline/model_stage.hpp"
#include "pipeline/subject_finder.hpp"
#include "view/composition.hpp"

namespace oriel {
namespace {

Result<float> default_zoom(const PhotoInWindow& placed, const Audience& audience,
                           ImageView<const float> relief) {
  if (audience.eyes_m.empty()) return zoom_for_budget(placed, relief);
  // Stills from several eyes, such as a stereo pair, must show one and the same scene.
  if (audience.eyes_m.size() == 1) return 1.0f;
  return zoom_for_eyes(placed, audience.screen_m, audience.eyes_m, relief);
}

/// Every how many pixels to take, so that at most `most` remain on a side.
int thinning_step(Size size, int most) { return (std::max(size.width, size.height) + most - 1) / most; }

Image<float> thinned_relief(const Image<float>& relief) {
  const int step = thinning_step(relief.size(), 1024);
  Image<float> thin(
      {.width = std::max(1, relief.width() / step), .height = std::max(1, relief.height() / step)});
  for (int y = 0; y < thin.height(); ++y)
    for (int x = 0; x < thin.width(); ++x)
      thin(x, y) = relief((2 * x + 1) * relief.width() / (2 * thin.width()),
                          (2 * y + 1) * relief.height() / (2 * thin.height()));
  return thin;
}

/// Draws a square dot where nothing nearer has been drawn.
void draw_dot(vec3 centre, float radius_px, Rgba8 colour, ImageView<Rgba8> frame, Image<float>& nearness) {
  const glm::ivec2 first(glm::clamp(vec2(centre) - radius_px, vec2(0), extent_of(frame.size())));
  const glm::ivec2 end(glm::clamp(vec2(centre) + radius_px + 1.0f, vec2(0), extent_of(frame.size())));
  for (int y = first.y; y < end.y; ++y) {
    for (int x = first.x; x < end.x; ++x) {
      if (nearness(x, y) >= centre.z) continue;
      nearness(x, y) = centre.z;
      frame(x, y) = {.r = colour.r, .g = colour.g, .b = colour.b, .a = 255};
    }
  }
}

}  // namespace

Result<std::unique_ptr<PhotoStage>> PhotoStage::open(Source& source, const Audience& audience,
                                                     const PhotoStageOptions& options, Backend backend,
                                                     const ModelStore& models, const Monitor& monitor) {
  auto stage = std::make_unique<PhotoStage>();
  PhotoInWindow& placed = stage->placed_;
  stage->eased_ = audience.eyes_m.empty();
  // Whatever stands out in a video's first frame may be gone in the next.
  const bool keeps_subject = audience.keeps_subject.value_or(!options.zoom) && source.footage == nullptr;
  ORIEL_TRY(placed, place_photo(camera_of(source), source.inverse_depth, subject_finder(source),
                                {.viewing_distance_m = options.viewing_distance_m,
                                 .strength = options.strength,
                                 .focus_m = options.focus_m,
                                 .focus_at = options.focus_at,
                                 .crop_at = audience.crop_at,
                                 .keeps_subject = keeps_subject}));
  ORIEL_TRY(placed.zoom, options.zoom ? *options.zoom : default_zoom(placed, audience, source.inverse_depth));
  if (placed.crop_at && !options.zoom)
    placed.crop_at = within_rim(*placed.crop_at, crop_size(source.size, audience.screen_m, placed.zoom));
  if (!stage->eased_) ORIEL_CHECK(check_eyes(placed, audience.screen_m, audience.eyes_m, monitor));
  ORIEL_TRY(const Coverage coverage,
            stage->eased_ ? coverage_for_budget(placed, audience.frame)
                          : coverage_for_eyes(placed, audience.screen_m, audience.eyes_m, audience.frame));
  ORIEL_TRY(stage->layers_, make_photo_layers(source, coverage, options.layers, backend, models, monitor));
  stage->relief_ = thinned_relief(source.inverse_depth);
  return stage;
}

Result<> PhotoStage::follow_with_eyes(const Source& source, const GazeOptions& gaze, const Monitor& monitor) {
  const float scale = scene().lens.focal_px.x / placed_.photo.lens.focal_px.x;
  ORIEL_TRY(portrait_, Portrait::find(source, scale, gaze.seed, monitor));
  gaze_ = gaze;
  return {};
}

Result<View> PhotoStage::view_of(const Moment& moment, Size frame) const {
  WindowView window = moment.view;
  if (eased_) window.eye_m = eased_eye_of(placed_, window, moment.viewer_m);
  return view_through(placed_, window, frame);
}

Result<> PhotoStage::draw(const Moment& moment, ImageView<Rgba8> frame) {
  ORIEL_TRY(const View view, view_of(moment, frame.size()));
  ORIEL_CHECK(layers_.renderer->render(view, frame));
  portrait_.draw(placed_, moment, gaze_target_m(gaze_, moment), view, frame);
  return {};
}

Result<> PhotoStage::expose(const std::function<Moment(float frames)>& moment_at, Effects effects,
                            ImageView<Rgba8> frame) {
  ORIEL_TRY(const View middle, view_of(moment_at(0), frame.size()));
  // The renderer takes relief for inverse depth.
  if (effects.sharp_at_m > 0)
    effects.sharp_at_m = 1 / std::max(1 / effects.sharp_at_m - placed_.farthest, 0.0f);
  const auto view_at = [&](float frames) {
    return view_of(moment_at(frames), frame.size()).value_or(middle);
  };
  return layers_.renderer->render(exposure_of(view_at, effects, frame.size(), placed_.relief), frame);
}

Result<> PhotoStage::draw_depth(const Moment& moment, ImageView<Rgba8> frame) {
  ORIEL_TRY(const View view, view_of(moment, frame.size()));
  return layers_.renderer->render_depth(view, frame);
}

Result<> PhotoStage::draw_from_outside(const Moment& moment, const Camera& camera, ImageView<Rgba8> frame) {
  constexpr Rgba8 room{.r = 22, .g = 24, .b = 28, .a = 255};
  for (int y = 0; y < frame.height(); ++y) std::fill_n(frame.row(y), frame.width(), room);
  Image<float> nearness(frame.size(), 0);

  const LayeredImage& layers = scene();
  const Lens& lens = placed_.photo.lens;
  const auto seen_at = [&](vec2 texel, float relief) {
    const vec2 photo_px =
        (texel - layers.lens.centre_px) / layers.lens.focal_px * lens.focal_px + lens.centre_px;
    return frame_point(camera, place_in_room(placed_, moment.view.screen_m, photo_px, relief), frame.size());
  };
  const int step = thinning_step(layers.size, std::clamp(frame.width() / 2, 64, 400));
  for (int y = 0; y < layers.size.height; y += step) {
    for (int x = 0; x < layers.size.width; x += step) {
      // The first layer is clear beside its cliffs, and the one that shows through has the colour there.
      int layer = 0;
      while (layer + 1 < layers.layer_count() && layers.colour_of(layer)(x, y).a < 128) ++layer;
      const float relief =
          layers.depth.farthest + layers.depth.span() * layers.nearness_of(layer)(x, y) / max_nearness;
      const std::optional<vec3> here = seen_at({x, y}, relief);
      const std::optional<vec3> below = seen_at({x, y + step}, relief);
      if (!here || !below) continue;
      const float radius_px = std::min(0.5f * std::abs(below->y - here->y), 8.0f);
      draw_dot(*here, radius_px, layers.colour_of(layer)(x, y), frame, nearness);
    }
  }
  return {};
}

Result<float> PhotoStage::relief_at(const WindowView& window, vec2 share) const {
  const Size frame = size_in_shape(window.screen_m, 4096);
  ORIEL_TRY(const View view, view_of({.view = window, .viewer_m = window.eye_m}, frame));
  return relief_on(rays_of(view, placed_.photo.lens).through(share * extent_of(frame) - 0.5f), placed_,
                   relief_);
}

}  // namespace oriel
