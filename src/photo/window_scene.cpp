#include "oriel/window_scene.hpp"

#include <utility>

#include "photo/arguments.hpp"
#include "photo/photo.hpp"
#include "photo/placement.hpp"

namespace oriel {

struct WindowScene::Impl {
  PhotoInWindow placed;
  float screen_width_m = 0;
  PhotoLayers layers;
};

WindowScene::WindowScene(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
WindowScene::WindowScene(WindowScene&&) noexcept = default;
WindowScene& WindowScene::operator=(WindowScene&&) noexcept = default;
WindowScene::~WindowScene() = default;

Result<> WindowScene::render(Vec3 eye_m, ImageView<Rgba8> frame) {
  ORIEL_CHECK(check_pixels("frame", frame));
  ORIEL_CHECK(check_frame_size(frame.size()));
  ORIEL_CHECK(check_position("eye_m", eye_m));
  if (eye_m.z <= 0)
    return fail(Errc::bad_option, "the eye is at z = {:g}, but must be before the screen, at z > 0", eye_m.z);
  const vec2 frame_px = extent_of(frame.size());
  WindowView window{.screen_m = frame_px * (impl_->screen_width_m / frame_px.x), .eye_m = vector_of(eye_m)};
  window.eye_m = eased_eye(impl_->placed, window);
  ORIEL_TRY(const View view, view_through(impl_->placed, window, frame.size()));
  return impl_->layers.renderer->render(view, frame);
}

Result<WindowScene> prepare_window(const Photo& photo, const WindowSceneOptions& options,
                                   const Monitor& monitor) {
  ORIEL_CHECK(check_frame_size(options.size));
  ORIEL_CHECK(check_between("screen_width_m", options.screen_width_m, 0.01, 100));
  ORIEL_CHECK(check_between("viewing_distance_m", options.viewing_distance_m, 0.05, 100));
  ORIEL_CHECK(check_between("strength", options.strength, 0, 100));
  ORIEL_CHECK(check_between("focus_m", options.focus_m, 1e-4, 1e9));
  ORIEL_CHECK(check_between("zoom", options.zoom, 0.1, 100));

  const auto find = [&](ImageView<const float>) { return photo.impl().subject(); };
  Image<float> relief(photo.inverse_depth());
  ORIEL_TRY(PhotoInWindow placed, place_photo(camera_of(photo.size(), photo.fov_deg()), relief, find,
                                              {.viewing_distance_m = options.viewing_distance_m,
                                               .strength = options.strength,
                                               .focus_m = options.focus_m,
                                               .keeps_subject = !options.zoom}));
  ORIEL_TRY(placed.zoom, options.zoom ? *options.zoom : zoom_for_budget(placed, relief));
  ORIEL_TRY(const Coverage coverage, coverage_for_budget(placed, options.size));
  ORIEL_TRY(
      PhotoLayers layers,
      photo.impl().make_layers(relief, coverage, {.fill = options.fill, .render = {.method = options.method}},
                               options.backend, monitor));
  return WindowScene(std::make_unique<WindowScene::Impl>(placed, options.screen_width_m, std::move(layers)));
}

}  // namespace oriel
