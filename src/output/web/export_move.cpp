// A photo's layers and the camera that `oriel render` would film them with, for a 3D editor.

#include <glm/gtc/matrix_transform.hpp>

#include "core/formatted.hpp"
#include "engine/scene.hpp"
#include "io/web/camera_move.hpp"
#include "io/web/layer_model.hpp"
#include "io/web/straight_textures.hpp"
#include "output/web/export_scene.hpp"
#include "prepare/mesher.hpp"

namespace oriel {
namespace {

constexpr std::int64_t most_exported_frames = 100'000;

/// With one more at the end of a loop, so that it closes.
std::vector<FrameState> states_of_frames(const ScenePlan& plan, const FrameTimes& times) {
  std::vector<FrameState> states(times.count + (plan.path.shows_end ? 0 : 1));
  for (std::size_t i = 0; i < states.size(); ++i)
    states[i] = plan.path.at(static_cast<double>(i) * times.step_s, 0);
  return states;
}

}  // namespace

Result<ExportedScene> export_move(const Source& source, const PhotoSource& photo, const Job& job,
                                  const Monitor& monitor) {
  const Context context;
  SceneOptions options = job.scene;
  options.still = false;
  options.backend = Backend::cpu;
  ORIEL_TRY(const ScenePlan plan, plan_scene(source, options, context, monitor));
  const FrameTimes times = clip_times(plan, job.video.fps.value_or(default_fps));
  if (times.count > most_exported_frames)
    return fail(Errc::too_large, "the move has {} frames, and a GLB takes {}; lower --duration or --fps",
                times.count, most_exported_frames);
  ORIEL_TRY(const Scene scene, prepare_scene(source, plan, context, monitor));
  const LayeredImage& layers = *scene.impl().drawable->layers();
  const Size frame = plan.layout.picture;

  std::optional<PhotoInWindow> placed;
  if (Image<float> relief; plan.in_window) {
    ORIEL_TRY(placed, photo.place_for_path(plan, relief, context));
  }
  std::vector<Camera> cameras;
  std::vector<View> views;
  for (const FrameState& state : states_of_frames(plan, times)) {
    if (placed) {
      WindowView window = state.window();
      if (plan.path.extremes.empty()) window.eye_m = eased_eye(*placed, window);
      cameras.push_back(window_camera(window));
      ORIEL_TRY(views.emplace_back(), view_through(*placed, window, frame));
    } else {
      views.push_back(view_of(cameras.emplace_back(state.camera), frame));
    }
  }

  const vec3 rest_m(0, 0, placed ? placed->viewing_distance_m : 0);
  const float sky_m = exported_sky_m / std::max(layers.depth.nearest, 1e-6f);
  const auto place = [&](vec2 texel, float inverse_depth) {
    if (placed)
      return place_in_room(*placed, *plan.screen_m, same_pixel(layers.lens, placed->photo.lens, texel),
                           inverse_depth) -
             rest_m;
    const vec2 tangent = (texel - layers.lens.centre_px) / layers.lens.focal_px;
    return vec3(tangent.x, -tangent.y, -1) * distance_within_sky(inverse_depth, sky_m);
  };
  const float shift_px_m = std::max(demand_of(views, frame, layers.lens, layers.depth).shift_px_m, 1.0f);
  const LayerMesh mesh = mesh_layers(layers, {.shift_px_m = shift_px_m});
  GlbOptions glb{.extras = {{"oriel", {{"version", export_format_version}, {"kind", "move"}}}}};
  Model3d model;
  add_layer_stack({.size = layers.size,
                   .colour = layers.colour,
                   .mesh = &mesh,
                   .depth = layers.depth,
                   .shift_px_m = shift_px_m,
                   .world_from_camera = glm::translate(mat4(1), rest_m),
                   .place = place},
                  model, glb);
  for (Mesh& each : model.meshes)
    straighten_texture(each, model.images[model.materials[each.material].maps[colour_map].image].size());
  add_camera_move(cameras, times.fps, frame, model, glb);
  monitor.note(formatted("the move has {} frames of {}x{}, at {:g} a second", times.count, frame.width,
                         frame.height, times.fps));
  return to_glb(model, glb).transform([](std::string bytes) {
    return ExportedScene{.glb = std::move(bytes)};
  });
}

}  // namespace oriel
