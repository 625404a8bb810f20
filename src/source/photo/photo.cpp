#include "source/photo/photo.hpp"

#include "engine/movement.hpp"
#include "engine/window_plan.hpp"
#include "io/image/picture.hpp"
#include "source/photo/matte_layers.hpp"
#include "source/photo/photo_drawable.hpp"
#include "view/composition.hpp"

namespace oriel {
namespace {

/// Puts black bars back round the view, unless a frame of another shape was asked for.
void keep_bars(ScenePlan& plan, Size with_bars) {
  SceneOptions& options = plan.options;
  LayoutOptions& layout = options.layout;
  if (layout.aspect || layout.arrangement == Arrangement::quilt ||
      (options.size && !same_shape(*options.size, with_bars)))
    return;
  options.size = options.size.value_or(default_frame(with_bars, !is_still(plan.source, options)));
  if (!layout.contain) layout.ground = Rgba8{.r = 0, .g = 0, .b = 0, .a = 255};
  layout.contain = true;
}

std::vector<vec3> outermost_eyes_m(const ScenePlan& plan) {
  std::vector<vec3> eyes_m;
  eyes_m.reserve(plan.path.extremes.size());
  for (const FrameState& state : plan.path.extremes) eyes_m.push_back(state.camera.eye_m);
  return eyes_m;
}

Result<float> default_zoom(const PhotoInWindow& placed, const ScenePlan& plan, std::span<const vec3> eyes_m,
                           ImageView<const float> relief) {
  if (eyes_m.empty()) return zoom_for_budget(placed, relief);
  // Stills from several eyes, such as a stereo pair, must show one and the same scene.
  if (eyes_m.size() == 1) return 1.0f;
  return zoom_for_eyes(placed, *plan.screen_m, eyes_m, relief);
}

bool has_overlay_behind_subject(const SceneOptions& options) {
  return std::ranges::any_of(options.overlays, [](const Overlay& overlay) {
    return !overlay.distance_m && overlay.stand.value_or(Stand::behind_subject) == Stand::behind_subject;
  });
}

}  // namespace

Source photo_source(PhotoData photo, std::vector<Path> files) {
  const SourceInfo info{
      .name = files.empty() ? "the picture" : utf8(files.front()),
      .kind = "photo",
      .traits = {.depth_map = true, .flat = true, .layers = true, .eyes = photo.find_eyes != nullptr},
      .size = photo.size,
      .fov_deg = photo.fov_deg,
      .files = std::move(files),
      .pinned = photo.cutouts.pinned};
  photo.colours = with_cutouts(std::move(photo.colours), photo.cutouts);
  return Source(std::make_shared<PhotoSource>(info, std::move(photo)));
}

Result<Subject> PhotoSource::subject(const Context& context) const {
  // Whatever stands out in a video's first frame may be gone in the next.
  if (const std::optional<InverseDepthRange> depth = photo.changing_depth)
    return Subject{.inverse_depth = (depth->farthest + depth->nearest) / 2};

  const std::scoped_lock lock(finding_);
  if (subject_) return *subject_;
  const Size size = survey_size(photo.size);
  ORIEL_TRY(const Image<Rgba8> small, photo.colours.read(size, {.width = size.width, .height = size.height}));
  ORIEL_TRY(const std::vector<FacePlace> faces,
            photo.find_faces != nullptr ? photo.find_faces(small, context) : std::vector<FacePlace>());
  return subject_.emplace(find_subject(photo.inverse_depth, small, faces));
}

Result<SubjectRegion> PhotoSource::subject_region(const SceneOptions& options, const Context& context) const {
  if (photo.cutouts.matte) return subject_region_of_matte(photo.inverse_depth, *photo.cutouts.matte);
  ORIEL_TRY(const Subject found, options.focus_at
                                     ? subject_at(photo.inverse_depth, vector_of(*options.focus_at))
                                     : subject(context));
  const Size size = survey_size(photo.size);
  ORIEL_TRY(const Image<Rgba8> small, photo.colours.read(size, {.width = size.width, .height = size.height}));
  return find_subject_region(photo.inverse_depth, small, found);
}

Result<std::optional<float>> PhotoSource::behind_subject(const SceneOptions& options,
                                                         const Context& context) const {
  Image<float> depth = photo.inverse_depth.clone();
  return make_room_behind(depth, 0, options, context);
}

Result<float> PhotoSource::make_room_behind(Image<float>& depth, float zero, const SceneOptions& options,
                                            const Context& context) const {
  ORIEL_TRY(const SubjectRegion region, subject_region(options, context));
  // What the user has repaired stays as it was asked for, and the two eyes of a pair must agree.
  if (region.empty() || !info.traits.layers || photo.cutouts.is_repaired || photo.right_eye)
    return region.behind;
  return zero + set_subject_off(depth, region.cover).value_or(region.behind - zero);
}

Result<> PhotoSource::add_matte(PhotoLayers& layers, float zero, const ScenePlan& plan,
                                const Context& context, const Monitor& monitor) const {
  if (!plan.options.passes.matte) return {};
  ORIEL_TRY(const SubjectRegion region, subject_region(plan.options, context));
  if (region.empty())
    monitor.warn("nothing stands out as the subject, so the matte is black; --focus-at points at one");
  ORIEL_TRY(layers.matte, matte_layers(*layers.scene, zero, photo.camera(), region, plan.options, context));
  return {};
}

Result<> PhotoSource::plan(ScenePlan& plan, const Context& context, const Monitor& monitor) const {
  const SceneOptions& options = plan.options;
  if (is_in_window(info, options)) return Impl::plan(plan, context, monitor);
  if (photo.with_bars) keep_bars(plan, *photo.with_bars);
  ORIEL_TRY(plan.layout, layout_of(plan, info.size));

  const Movement movement = movement_of(plan);
  ShotOptions wanted{.frame = plan.layout.picture,
                     .eye_m = vector_of(options.eye_m.value_or(Vec3())),
                     .look = options.look.value_or(Look()),
                     .focus_m = options.focus_m,
                     .zoom = options.zoom,
                     .motion = movement.motion,
                     .keys = movement.keys,
                     .duration_s = movement.period_s,
                     .focus_at = vector_of(options.focus_at),
                     .crop_at = vector_of(options.crop_at),
                     // Whoever sets the camera by numbers expects it to look at the middle.
                     .keeps_subject = !options.eye_m && !options.zoom && !options.look && !info.timeline,
                     .rig = rig_for_photo(options.layout)};
  if (wanted.needs_subject()) {
    ORIEL_TRY(wanted.subject, subject(context));
  }
  ORIEL_TRY(const Shot shot, plan_shot(photo.camera(), photo.inverse_depth, wanted));

  // A preset and the usual rig are sized from the photo, so only what was given in metres can go too far for
  // it.
  Shot in_metres = shot;
  in_metres.motion.reset();
  in_metres.rig.parallax = 0;
  ORIEL_CHECK(check_slide(sample_views(in_metres), photo.camera(), shot.depth, monitor));

  const auto at = [shot](double time_s, float side) {
    return FrameState{.camera = camera_of(shot.view(time_s / shot.duration_s, side), shot.frame),
                      .time_s = time_s};
  };
  plan.path = movement.path(at, movement.samples(shot.rig.parallax > 0 || shot.rig.metres > 0));
  return {};
}

Result<std::unique_ptr<Drawable>> PhotoSource::prepare(const ScenePlan& plan, const Context& context,
                                                       const Monitor& monitor) const {
  if (plan.in_window) return prepare_in_window(plan, context, monitor);
  std::vector<View> views;
  views.reserve(plan.path.extremes.size());
  for (const FrameState& state : plan.path.extremes)
    views.push_back(view_of(state.camera, plan.drawn_size()));
  const Coverage coverage = coverage_of(views, plan.drawn_size(), photo.camera(),
                                        summarise(photo.camera(), photo.inverse_depth).all);
  Image<float> roomy;
  if (info.traits.layers && has_overlay_behind_subject(plan.options)) {
    roomy = photo.inverse_depth.clone();
    ORIEL_CHECK(make_room_behind(roomy, 0, plan.options, context));
  }
  ORIEL_TRY(PhotoLayers layers,
            photo.make_layers(photo.colours, roomy.empty() ? photo.inverse_depth : roomy, coverage,
                              layer_options(plan.options, plan.pixels), context, monitor));
  ORIEL_CHECK(add_matte(layers, 0, plan, context, monitor));
  // The right eye has only opaque sRGB, and no matte.
  const bool is_plain = plan.pixels.space == ColourSpace::srgb && !plan.pixels.alpha && !layers.matte;
  const std::optional<SecondPhoto>& right = photo.right_eye;
  if (!right || !is_plain ||
      std::ranges::none_of(views, [&](const View& view) { return right_eyes_share(view, right->x_m) > 0; }))
    return photo_drawable(std::move(layers), photo.changing_depth);

  for (View& view : views) view.photo_x_m = right->x_m;
  const Coverage of_right = coverage_of(views, plan.drawn_size(), photo.camera(),
                                        summarise(photo.camera(), *right->inverse_depth).all);
  ORIEL_TRY(PhotoLayers right_layers,
            photo.make_layers(right->colours, *right->inverse_depth, of_right,
                              layer_options(plan.options, plan.pixels), context, monitor));
  ORIEL_TRY(RenderContext device, render_context(context, plan.options.backend));
  return pair_drawable(std::move(layers), std::move(right_layers), right->x_m, std::move(device));
}

Result<PhotoInWindow> PhotoSource::place(const ScenePlan& plan, Image<float>& relief,
                                         const Context& context) const {
  const SceneOptions& options = plan.options;
  // The crop that was saved with keyframes suits only the shape that it was saved in.
  const SavedGlass saved = options.window.saved.value_or(SavedGlass());
  const bool is_reshaped =
      saved.screen_m && (!plan.screen_m || differ_in_shape(vector_of(*saved.screen_m), *plan.screen_m));
  const std::optional<vec2> crop_at =
      vector_of(options.crop_at || is_reshaped ? options.crop_at : saved.crop_at);
  if (options.focus_m && std::isinf(*options.focus_m))
    return fail(Errc::bad_option, "in a window the focus plane is on the glass, so --focus cannot be inf");

  const bool follows = (is_reshaped || !options.zoom) && !crop_at && !info.timeline;
  Subject found;
  if (options.focus_at) {
    found = subject_at(photo.inverse_depth, vector_of(*options.focus_at));
  } else if (follows || !options.focus_m) {
    ORIEL_TRY(found, subject(context));
  }

  PhotoCamera camera = photo.camera();
  const DepthSummary depth = summarise(camera, photo.inverse_depth);
  const float farthest = depth.all.farthest;
  relief = photo.inverse_depth.clone();
  for (float& value : relief.pixels()) value -= farthest;
  if (camera.changing_depth) camera.changing_depth = {.nearest = depth.all.span()};

  const bool flat = depth.usual.span() <= 1e-4f * depth.usual.nearest;
  // The sky cannot lie on the glass at any strength.
  const float least_focus = std::max(options.focus_at ? 0 : 0.05f * depth.usual.nearest, 1e-6f);
  const float inverse_focus =
      options.focus_m ? 1 / *options.focus_m : std::max(found.inverse_depth, least_focus);
  return PhotoInWindow{
      .photo = camera,
      .relief = {.nearest = depth.all.span()},
      .usual_span = flat ? 0 : depth.usual.span(),
      .focus = inverse_focus - farthest,
      .viewing_distance_m = viewing_distance_m(options),
      .gain_m = options.window.strength.transform([&](float s) { return s / inverse_focus; }),
      .farthest = farthest,
      .crop_at = crop_at,
      .subject = follows ? std::optional(found) : std::nullopt};
}

Result<PhotoInWindow> PhotoSource::place_for_path(const ScenePlan& plan, Image<float>& relief,
                                                  const Context& context) const {
  const std::optional<float> zoom = plan.options.zoom;
  const vec2 screen_m = plan.screen_m.value_or(extent_of(plan.drawn_size()));
  ORIEL_TRY(PhotoInWindow placed, place(plan, relief, context));
  ORIEL_TRY(placed.zoom, zoom ? *zoom : default_zoom(placed, plan, outermost_eyes_m(plan), relief));
  if (placed.crop_at && !zoom)
    placed.crop_at = within_rim(*placed.crop_at, crop_size(info.size, screen_m, placed.zoom));
  return placed;
}

Result<std::unique_ptr<Drawable>> PhotoSource::prepare_in_window(const ScenePlan& plan,
                                                                 const Context& context,
                                                                 const Monitor& monitor) const {
  const SceneOptions& options = plan.options;
  const Size frame = plan.drawn_size();
  const vec2 screen_m = plan.screen_m.value_or(extent_of(frame));
  const std::vector<vec3> eyes_m = outermost_eyes_m(plan);

  Image<float> relief;
  ORIEL_TRY(const PhotoInWindow placed, place_for_path(plan, relief, context));
  if (!eyes_m.empty()) ORIEL_CHECK(check_eyes(placed, screen_m, eyes_m, monitor));

  ORIEL_TRY(const Coverage coverage, eyes_m.empty() ? coverage_for_budget(placed, frame)
                                                    : coverage_for_eyes(placed, screen_m, eyes_m, frame));
  if (info.traits.layers && has_overlay_behind_subject(options))
    ORIEL_CHECK(make_room_behind(relief, placed.farthest, options, context));
  ORIEL_TRY(PhotoLayers layers, photo.make_layers(photo.colours, relief, coverage,
                                                  layer_options(options, plan.pixels), context, monitor));
  ORIEL_CHECK(add_matte(layers, placed.farthest, plan, context, monitor));
  DrawEyes draw_eyes;
  if (info.traits.eyes && options.gaze.is_asked_for()) {
    ORIEL_TRY(draw_eyes, photo.find_eyes(photo, relief, *layers.scene, options.gaze, monitor));
  }
  return photo_drawable(std::move(layers), placed, /*eased=*/eyes_m.empty(), relief, std::move(draw_eyes));
}

}  // namespace oriel
