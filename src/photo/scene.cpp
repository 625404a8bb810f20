#include "photo/scene.hpp"

#include <cmath>
#include <utility>

#include "photo/arguments.hpp"

namespace oriel {
namespace {

Result<> check_effects(const Effects& effects, Method method) {
  for (const EffectNumber& number : effect_numbers)
    if (const float value = effects.*number.value; value != Effects().*number.value)
      ORIEL_CHECK(check_between(number.name, value, number.least, number.most));
  if (effects.needs_depth() && method != Method::layers)
    return fail(Errc::bad_option, "defocus and fog need the depth that only the layers method draws");
  return check_between("supersample", effects.supersample, 1, max_supersample);
}

Result<> check_scene_options(const SceneOptions& options) {
  ORIEL_CHECK(check_between("intensity", options.intensity, 0, 10));
  ORIEL_CHECK(check_between("duration_s", options.duration_s, 0.001, 86'400));
  ORIEL_CHECK(check_position("eye_m", options.eye_m.value_or(Vec3())));
  const Look look = options.look.value_or(Look());
  ORIEL_CHECK(check_position("look", {look.yaw_deg, look.pitch_deg, look.roll_deg}));
  ORIEL_CHECK(check_between("focus_m", options.focus_m, 1e-4, INFINITY));
  ORIEL_CHECK(check_between("zoom", options.zoom, 0.1, 100));
  return check_effects(options.effects, options.method);
}

}  // namespace

Result<> Scene::Impl::draw(double phase, double fps, const Tile& tile, ImageView<Rgba8> target) const {
  const auto view_at = [&](float frames) {
    View view = shot.view(phase + frames / (shot.duration_s * fps), tile.side);
    view.lens = resized(view.lens, shot.frame, target.size());
    return view;
  };
  if (tile.depth) return layers.renderer->render_depth(view_at(0), target);
  const Effects now = shot.keys.effects_at(phase * shot.duration_s, effects);
  return layers.renderer->render(exposure_of(view_at, now, target.size(), shot.depth), target);
}

Scene::Scene(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Scene::Scene(Scene&&) noexcept = default;
Scene& Scene::operator=(Scene&&) noexcept = default;
Scene::~Scene() = default;

Size Scene::size() const { return impl_->shot.frame; }
double Scene::duration_s() const { return impl_->shot.duration_s; }

Result<> Scene::render(double time_s, ImageView<Rgba8> frame, double fps) {
  ORIEL_CHECK(check_pixels("frame", frame));
  if (frame.size() != size())
    return fail(Errc::bad_option, "the frame is {}x{}, but the scene was prepared for {}x{}", frame.width(),
                frame.height(), size().width, size().height);
  ORIEL_CHECK(check_between("time_s", time_s, 0, 1e12));
  ORIEL_CHECK(check_between("fps", fps, 0.1, 1000));
  // Motions take a float, which a program that runs for days would outgrow. One whole turn is kept, so that
  // a one-way move stays at its end.
  const double phase = time_s / duration_s();
  return impl_->draw(phase < 3 ? phase : 2 + std::fmod(phase, 1), fps, {}, frame);
}

Result<Shot> plan_shot(const Photo& photo, ShotOptions options, const Monitor& monitor) {
  if (options.needs_subject()) {
    ORIEL_TRY(options.subject, photo.impl().subject());
  }
  const PhotoCamera camera = camera_of(photo.size(), photo.fov_deg());
  ORIEL_TRY(Shot shot, plan_shot(camera, photo.inverse_depth(), options));
  // A preset and the usual rig are sized from the photo, so they cannot go too far for it.
  Shot in_metres = shot;
  in_metres.motion.reset();
  in_metres.rig.parallax = 0;
  ORIEL_CHECK(check_slide(sample_views(in_metres), camera, shot.depth, monitor));
  return shot;
}

Result<Scene> prepare(const Photo& photo, const Shot& shot, const Effects& effects,
                      const LayerOptions& options, Backend backend, const Monitor& monitor) {
  ORIEL_TRY(PhotoLayers layers,
            photo.impl().make_layers(photo.inverse_depth(), shot.coverage, options, backend, monitor));
  return Scene(std::make_unique<Scene::Impl>(shot, effects, std::move(layers), photo.impl().files));
}

Result<Scene> prepare(const Photo& photo, const SceneOptions& options, const Monitor& monitor) {
  ORIEL_CHECK(check_scene_options(options));
  const bool moves = options.motion || !options.eye_m;
  ShotOptions wanted{.frame = options.size.value_or(default_frame(photo.size(), moves)),
                     .eye_m = vector_of(options.eye_m.value_or(Vec3())),
                     .look = options.look.value_or(Look()),
                     .focus_m = options.focus_m,
                     .zoom = options.zoom,
                     .duration_s = options.duration_s,
                     .keeps_subject = !options.eye_m && !options.zoom && !options.look,
                     .supersample = options.effects.supersample};
  if (moves)
    wanted.motion = {.motion = options.motion.value_or(Motion::sway),
                     .intensity = options.intensity,
                     .duration_s = static_cast<float>(options.duration_s)};
  ORIEL_CHECK(check_frame_size(wanted.frame));
  ORIEL_TRY(const Shot shot, plan_shot(photo, wanted, monitor));
  return prepare(photo, shot, options.effects, {.fill = options.fill, .render = {.method = options.method}},
                 options.backend, monitor);
}

}  // namespace oriel
