#include "job/scenes.hpp"

#include <limits>

#include "core/arguments.hpp"
#include "engine/scene.hpp"
#include "engine/window_plan.hpp"
#include "io/depth/inverse_depth.hpp"
#include "job/options.hpp"
#include "oriel/window_scene.hpp"
#include "source/photo/resample.hpp"

// The public calls that need no file.

namespace oriel {
namespace {

constexpr double latest_time_s = 1e12;

/// The caller's pixels, and as much depth as it asks for.
template <class Pixel>
Result<> check_target(ImageView<Pixel> frame, ImageView<float> inverse_depth) {
  ORIEL_CHECK(check_pixels("frame", frame));
  if (inverse_depth.size() == Size()) return {};
  ORIEL_CHECK(check_pixels("depth", inverse_depth));
  if (inverse_depth.size() != frame.size())
    return fail(Errc::bad_option, "the depth must have the frame's size");
  return {};
}

Result<> check_moment(const Scene& scene, Size frame, double time_s, double fps) {
  if (frame != scene.size())
    return fail(Errc::bad_option, "the frame is {}x{}, but the scene was prepared for {}x{}", frame.width,
                frame.height, scene.size().width, scene.size().height);
  ORIEL_CHECK(check_between("time_s", time_s, 0, latest_time_s));
  return check_between("fps", fps, 0.1, 1000);
}

/// From a drawable's own measure to 1/m.
void add_to_depth(ImageView<float> inverse_depth, const Drawable& drawable, const FrameState& state) {
  if (inverse_depth.height() == 0) return;
  const float zero = drawable.depth_scale(state).zero;
  for (int y = 0; y < inverse_depth.height(); ++y)
    for (float& value : std::span(inverse_depth.row(y), inverse_depth.width())) value += zero;
}

/// A deep scene is drawn in 16 bits, whatever the caller keeps.
Result<> render_into(const Scene& scene, const RenderTarget& target, double time_s, double fps) {
  ORIEL_CHECK(check_moment(scene, target.size(), time_s, fps));
  const Scene::Impl& own = scene.impl();
  if (is_deep(own.plan.pixels) && target.format().precision == Precision::unorm8) {
    const RenderTarget deep = own.context.make_target(
        target.size(), target_format(own.plan.pixels).with_depth(target.format().depth));
    ORIEL_CHECK(own.draw(time_s, fps, deep));
    ORIEL_CHECK(copy(deep, target));
  } else {
    ORIEL_CHECK(own.draw(time_s, fps, target));
  }
  add_to_depth(target.inverse_depth(), *own.drawable, own.plan.path.at(time_s, 0));
  return {};
}

}  // namespace

Result<Image<float>> inverse_depth_of(ImageView<const float> depth, const PhotoOptions& options) {
  ORIEL_CHECK(check_pixels("depth", depth));
  ORIEL_CHECK(check_options({.load = {.depth_kind = options.depth_kind,
                                      .depth_range = options.depth_range,
                                      .fov_deg = options.fov_deg,
                                      .repairs = options.repairs}},
                            command::load));
  ORIEL_CHECK(check_between("depth_step", options.depth_step, 0, std::numeric_limits<float>::max()));
  std::optional<Image<float>> inverse_depth =
      to_inverse_depth({.values = Image<float>(depth),
                        .step = options.depth_step,
                        .kind = options.depth_kind,
                        .in_metres = options.depth_kind == DepthKind::distance},
                       options.depth_range);
  if (!inverse_depth)
    return fail(Errc::bad_option, "the depth has no valid value, only NaN, infinity or zero distance");
  return *std::move(inverse_depth);
}

Result<PhotoData> photo_data_of(ImageView<const Rgba8> colour, ImageView<const float> depth,
                                const PhotoOptions& options) {
  ORIEL_CHECK(check_pixels("picture", colour));
  PhotoData photo{.size = colour.size(), .fov_deg = options.fov_deg.value_or(usual_fov_deg(colour.size()))};
  ORIEL_TRY(photo.inverse_depth, inverse_depth_of(depth, options));
  const auto pixels = std::make_shared<const Image<Rgba8>>(colour);
  photo.colours.read = [pixels](Size scaled, Rect crop) { return resampled_colour(*pixels, scaled, crop); };
  photo.colours.read_deep = [pixels](Size scaled, Rect crop, const PixelFormat& format) {
    return resampled_colour(*pixels, scaled, crop, format);
  };
  photo.colours.open_inpaint = [](const Context&, const Monitor&) -> Result<Inpaint> {
    return fail(Errc::bad_option, "the learned fill is for a photo that was loaded from a file");
  };
  const RepairSubject marked{
      .name = "the picture", .size = photo.size, .area = {.photo = photo.size}, .read = photo.colours.read};
  ORIEL_TRY(photo.cutouts, make_repairs(photo.inverse_depth, options.repairs, options.matte, marked, {}));
  return photo;
}

Result<Photo> make_photo(ImageView<const Rgba8> colour, ImageView<const float> depth,
                         const PhotoOptions& options) {
  ORIEL_TRY(PhotoData photo, photo_data_of(colour, depth, options));
  return photo_source(std::move(photo));
}

Result<Scene> prepare(const Source& source, const SceneOptions& options, const Monitor& monitor,
                      const Context& context) {
  ORIEL_CHECK(check_options({.scene = options}, command::prepare));
  ORIEL_CHECK(check_use({.scene = options}, command::prepare, source.impl().info, monitor));
  ORIEL_TRY(const ScenePlan plan, plan_scene(source, options, context, monitor));
  return prepare_scene(source, plan, context, monitor);
}

Result<> Scene::render(double time_s, ImageView<Rgba8> frame, double fps) {
  return render(time_s, frame, ImageView<float>(), fps);
}

// NOLINTBEGIN(readability-make-member-function-const): drawing moves a video on, and is not safe from two
// threads.
Result<> Scene::render(double time_s, ImageView<Rgba8> frame, ImageView<float> inverse_depth, double fps) {
  ORIEL_CHECK(check_target(frame, inverse_depth));
  return render_into(*this, {frame, inverse_depth}, time_s, fps);
}

Result<> Scene::render(double time_s, ImageView<Rgba16> frame, ImageView<float> inverse_depth, double fps) {
  ORIEL_CHECK(check_target(frame, inverse_depth));
  return render_into(*this, {frame, inverse_depth, pixel_format()}, time_s, fps);
}
// NOLINTEND(readability-make-member-function-const)

Result<> Scene::render_matte(double time_s, ImageView<float> matte, double fps) {
  if (!impl_->plan.options.passes.matte)
    return fail(Errc::bad_option, "the scene has no matte; prepare it with --passes matte");
  ORIEL_CHECK(check_pixels("matte", matte));
  ORIEL_CHECK(check_moment(*this, matte.size(), time_s, fps));
  ORIEL_TRY(const PassFrames passes, impl_->draw_passes({.matte = true}, time_s, fps));
  const ImageView<const Rgba16> greys = passes.matte->colour<Rgba16>();
  for (int y = 0; y < matte.height(); ++y)
    for (int x = 0; x < matte.width(); ++x) matte(x, y) = levels_of(greys(x, y)).g;
  return {};
}

Result<WindowScene> prepare_window(const Source& source, const WindowSceneOptions& options,
                                   const Monitor& monitor, const Context& context) {
  Job job{.scene = options.scene};
  SceneOptions& scene = job.scene;
  scene.size = options.size;
  scene.window.viewing_distance_m = options.viewing_distance_m;
  if (options.strength) scene.window.strength = options.strength;
  if (options.focus_m) scene.focus_m = options.focus_m;
  if (options.zoom) scene.zoom = options.zoom;
  scene.method = options.method;
  scene.fill = options.fill;
  scene.backend = options.backend;
  ORIEL_CHECK(
      check_between("screen_width_m", options.screen_width_m, screen_bounds_m.least, screen_bounds_m.most));
  ORIEL_CHECK(check_options(job, command::prepare_window));
  ORIEL_CHECK(check_use(job, command::prepare_window, source.impl().info, monitor));

  const vec2 shape = extent_of(options.size);
  scene.window.screen_m = {options.screen_width_m, options.screen_width_m * shape.y / shape.x};
  ORIEL_TRY(const ScenePlan plan, plan_live_window(source, scene));
  ORIEL_TRY(Scene prepared, prepare_scene(source, plan, context, monitor));
  return WindowScene(std::move(prepared));
}

Result<> WindowScene::render(Vec3 eye_m, ImageView<Rgba8> frame, double time_s,
                             ImageView<float> inverse_depth) {
  ORIEL_CHECK(check_target(frame, inverse_depth));
  const RenderTarget target(frame, inverse_depth);
  ORIEL_CHECK(check_frame_size(frame.size()));
  ORIEL_CHECK(check_between("time_s", time_s, 0, latest_time_s));
  ORIEL_CHECK(check_position("eye_m", eye_m));
  if (eye_m.z <= 0)
    return fail(Errc::bad_option, "the eye is at z = {:g}, but must be before the screen, at z > 0", eye_m.z);

  const Scene::Impl& scene = scene_.impl();
  const ScenePlan& plan = scene.plan;
  // Each view takes the share of this frame that it has of the one that was prepared for.
  const glm::ivec2 view(glm::max(
      glm::round(extent_of(frame.size()) * extent_of(*plan.options.size) / extent_of(size())), 1.0f));
  ORIEL_TRY(const Layout layout,
            plan_layout(plan.options.layout, Size{view.x, view.y}, natural_size(plan.source), false));
  if (layout.frame != frame.size())
    return fail(Errc::bad_option, "a frame of {}x{} cannot be split evenly into its views", frame.width(),
                frame.height());

  Viewer viewer = plan.path.at(0, 0).viewer;
  viewer.screen_m = extent_of(layout.picture) * plan.screen_m->x / extent_of(layout.view).x;
  viewer.head_m = vector_of(eye_m);
  const float rig_m = rig_for_viewer_m(plan.options.layout, eye_m.z);
  const auto state_at = [&](float side, float /*frames*/) {
    return seen_by(viewer, viewer.head_m + vec3(side * rig_m, 0, 0), time_s);
  };
  ORIEL_CHECK(draw_frame(scene.context, *scene.drawable, layout, scene.effects_at(time_s), state_at, target));
  add_to_depth(inverse_depth, *scene.drawable, state_at(0, 0));
  return {};
}

}  // namespace oriel
