#include "source/photo/photo_drawable.hpp"

#include <algorithm>
#include <glm/common.hpp>

#include "render/layout/layout.hpp"

namespace oriel {
namespace {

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

/// The photo as it stands in the room, as a cloud of points.
void draw_points(const LayeredImage& layers, const PhotoInWindow& placed, const FrameState& state,
                 HostPixels frame) {
  constexpr Rgba8 room{.r = 22, .g = 24, .b = 28, .a = 255};
  constexpr float widest_dot_px = 8;
  for (int y = 0; y < frame.height(); ++y) std::fill_n(frame.colour.row(y), frame.width(), room);
  Image<float> nearness(frame.size(), 0);

  const Lens& lens = placed.photo.lens;
  const mat4 clip = clip_from_world(state.camera, frame.size());
  const auto seen_at = [&](vec2 texel, float relief) {
    const vec2 photo_px = same_pixel(layers.lens, lens, texel);
    return frame_point(clip, place_in_room(placed, state.viewer.screen_m, photo_px, relief), frame.size());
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
      const float radius_px = std::min(0.5f * std::abs(below->y - here->y), widest_dot_px);
      draw_dot(*here, radius_px, layers.colour_of(layer)(x, y), frame.colour, nearness);
    }
  }
}

class PhotoDrawable : public Drawable {
 public:
  PhotoDrawable(PhotoLayers layers, std::optional<InverseDepthRange> depth)
      : layers_(std::move(layers)), depth_(depth.value_or(layers_.scene->depth)) {}

  Result<> draw(const FrameState& state, const RenderTarget& target) override {
    ORIEL_TRY(const View view, view_at(state, target.size()));
    if (state.shows_matte) return layers_.matte->renderer->draw(view, target);
    return layers_.draw ? layers_.draw(view, target) : layers_.renderer->draw(view, target);
  }

  [[nodiscard]] DepthScale depth_scale(const FrameState& state) const override {
    return {.range = depth_, .focus = state.camera.inverse_focus};
  }

  [[nodiscard]] int count_shutter_samples(const StateAt& state_at, const Effects& effects,
                                          Size frame) const override {
    // A view that cannot be had is reported when it is drawn.
    const auto at = [&](float frames) { return view_at(state_at(0, frames), frame).value_or(View()); };
    return shutter_samples(at, effects, frame, depth_);
  }

  [[nodiscard]] const LayeredImage* layers() const override { return layers_.scene.get(); }

 private:
  [[nodiscard]] virtual Result<View> view_at(const FrameState& state, Size frame) const {
    return view_of(state.camera, frame);
  }

  PhotoLayers layers_;
  InverseDepthRange depth_;
};

class PairDrawable final : public PhotoDrawable {
 public:
  PairDrawable(PhotoLayers left, PhotoLayers right, float right_x_m, RenderContext context)
      : PhotoDrawable(std::move(left), std::nullopt),
        right_(std::move(right)),
        right_x_m_(right_x_m),
        context_(std::move(context)) {}

  Result<> draw(const FrameState& state, const RenderTarget& target) override {
    View from_right = view_of(state.camera, target.size());
    from_right.photo_x_m = right_x_m_;
    const float share = right_eyes_share(from_right, right_x_m_);
    if (share == 0) return PhotoDrawable::draw(state, target);
    if (share == 1) return right_.renderer->draw(from_right, target);

    const auto [width, height] = target.size();
    const Size both{.width = width, .height = 2 * height};
    const RenderTarget eyes = target.on_gpu() ? context_.make_target(both, target.format())
                                              : context_.make_host_target(both, target.format());
    ORIEL_CHECK(PhotoDrawable::draw(state, eyes.crop({0, 0, width, height})));
    ORIEL_CHECK(right_.renderer->draw(from_right, eyes.crop({0, height, width, height})));
    if (eyes.device() == target.device()) return cross_fade(eyes, share, target);
    // The two together were too large for the GPU.
    const RenderTarget mixed = context_.make_host_target(target.size(), target.format());
    return cross_fade(eyes, share, mixed).and_then([&] { return copy(mixed, target); });
  }

 private:
  PhotoLayers right_;
  float right_x_m_;
  RenderContext context_;
};

class WindowPhotoDrawable final : public PhotoDrawable {
 public:
  WindowPhotoDrawable(PhotoLayers layers, const PhotoInWindow& placed, bool eased, const Image<float>& relief,
                      DrawEyes draw_eyes)
      : PhotoDrawable(std::move(layers), placed.photo.changing_depth),
        placed_(placed),
        eased_(eased),
        relief_(thinned_relief(relief)),
        draw_eyes_(std::move(draw_eyes)) {
    animated = static_cast<bool>(draw_eyes_);
    sharpest_frame = placed.photo.size;
  }

  Result<> draw(const FrameState& state, const RenderTarget& target) override {
    if (state.from_outside)
      return draw_on_host(target,
                          [&](HostPixels frame) { draw_points(*layers(), placed_for(state), state, frame); });
    ORIEL_CHECK(PhotoDrawable::draw(state, target));
    return draw_eyes_ && !state.shows_matte
               ? draw_eyes_(placed_for(state), state, *view_at(state, target.size()), target)
               : Result<>();
  }

  [[nodiscard]] DepthScale depth_scale(const FrameState& state) const override {
    return {.range = PhotoDrawable::depth_scale(state).range,
            .focus = placed_for(state).focus,
            .zero = placed_.farthest};
  }

  [[nodiscard]] Result<Camera> camera_in_scene(const FrameState& state, Size frame) const override {
    return view_at(state, frame).transform([&](const View& view) { return camera_of(view, frame); });
  }

  [[nodiscard]] SavedView saved_view(const FrameState& state, Size frame) const override {
    // A key is rendered exactly, but what is on screen was held within the photo's budget.
    FrameState held = state;
    held.camera.eye_m = eased_eye(placed_for(state), state.window());
    return {.values = Drawable::saved_view(held, frame).values,
            .window = settings_of(placed_for(state), state.viewer.screen_m)};
  }

  [[nodiscard]] std::optional<float> focus_at(const FrameState& state, vec2 share) const override {
    const Size frame = size_in_shape(state.viewer.screen_m, 4096);  // Only its shape matters.
    const Result<View> view = view_at(state, frame);
    if (!view) return std::nullopt;
    return relief_on(rays_of(*view, placed_.photo.lens).through(share * extent_of(frame) - 0.5f), placed_,
                     relief_);
  }

 private:
  [[nodiscard]] PhotoInWindow placed_for(const FrameState& state) const {
    PhotoInWindow placed = placed_;
    placed.emphasis = state.viewer.emphasis;
    if (state.viewer.focus) placed.focus = std::min(*state.viewer.focus, placed.relief.nearest);
    return placed;
  }

  [[nodiscard]] Result<View> view_at(const FrameState& state, Size frame) const override {
    const PhotoInWindow placed = placed_for(state);
    WindowView window = state.window();
    if (eased_) window.eye_m = eased_eye_of(placed, window, state.viewer.head_m);
    return view_through(placed, window, frame);
  }

  PhotoInWindow placed_;
  bool eased_;
  Image<float> relief_;  ///< Thinned, for picking.
  DrawEyes draw_eyes_;
};

}  // namespace

std::unique_ptr<Drawable> photo_drawable(PhotoLayers layers, std::optional<InverseDepthRange> depth) {
  return std::make_unique<PhotoDrawable>(std::move(layers), depth);
}

std::unique_ptr<Drawable> photo_drawable(PhotoLayers layers, const PhotoInWindow& placed, bool eased,
                                         const Image<float>& relief, DrawEyes draw_eyes) {
  return std::make_unique<WindowPhotoDrawable>(std::move(layers), placed, eased, relief,
                                               std::move(draw_eyes));
}

float right_eyes_share(const View& view, float right_x_m) {
  return glm::smoothstep(0.1f, 0.9f, view.eye_m.x / right_x_m);
}

std::unique_ptr<Drawable> pair_drawable(PhotoLayers left, PhotoLayers right, float right_x_m,
                                        RenderContext context) {
  return std::make_unique<PairDrawable>(std::move(left), std::move(right), right_x_m, std::move(context));
}

}  // namespace oriel
