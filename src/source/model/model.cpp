#include "source/model/model.hpp"

#include "engine/window_plan.hpp"
#include "render/raster/mesh_renderer.hpp"
#include "scene/lamps.hpp"
#include "source/model/staging.hpp"

namespace oriel {
namespace {

class ModelDrawable final : public Drawable {
 public:
  ModelDrawable(ModelScene scene, std::optional<Rgba8> background, bool has_box,
                std::unique_ptr<MeshRenderer> renderer, RasterModel loaded)
      : scene_(std::move(scene)),
        background_(background),
        has_box_(has_box),
        renderer_(std::move(renderer)),
        loaded_(std::move(loaded)),
        follower_(scene_.rig ? scene_.rig->options.seed : 0) {
    animated = scene_.rig || (scene_.animation != nullptr && scene_.animation->duration_s > 0);
  }

  Result<> draw(const FrameState& at_glass, const RenderTarget& target) override {
    const auto [state, placement] = staged(at_glass, scene_.placement, has_box_);
    ORIEL_TRY(std::vector<PlacedModel> placed, placed_at(state, placement));
    if (scene_.rig) look(state, placed.front());
    Lighting lighting =
        with_lamps(scene_.lighting, *scene_.model, placed.front().posture, placed.front().world_from_model);
    lighting.key = state.viewer.light.value_or(lighting.key);
    if (!room_) lighting.background = background_.value_or(lighting.background);
    return renderer_->draw(placed, state.camera, lighting, target);
  }

  [[nodiscard]] DepthScale depth_scale(const FrameState& at_glass) const override {
    const auto [state, placement] = staged(at_glass, scene_.placement, has_box_);
    // A room that cannot be built is reported when it is drawn.
    return {.range = renderer_->depth_range(placed_at(state, placement).value_or(std::vector<PlacedModel>()),
                                            state.camera),
            .focus = state.camera.inverse_focus};
  }

 private:
  /// The model, and then its room if it has one.
  Result<std::vector<PlacedModel>> placed_at(const FrameState& state, const ModelPlacement& placement) const {
    const Model3d& model = *scene_.model;
    std::vector<PlacedModel> placed{{loaded_,
                                     scene_.animation != nullptr
                                         ? posture_at(model, *scene_.animation, state.time_s)
                                         : rest_posture(model),
                                     placement.world_from_model}};
    if (!placement.room || !has_box_) return placed;
    if (room_ != placement.room) {
      const auto walls = std::make_shared<const Model3d>(
          room_model(*placement.room, background_.value_or(default_room_colour)));
      ORIEL_TRY(walls_.model, renderer_->load(walls));
      walls_.posture = rest_posture(*walls);
      room_ = placement.room;
    }
    placed.push_back(walls_);
    return placed;
  }

  void look(const FrameState& state, PlacedModel& placed) {
    const gaze::Rig& eyes = *scene_.rig;
    const vec3 target = glm::inverse(glm::dmat4(placed.world_from_model)) *
                        glm::dvec4(gaze_target_m(eyes.options, state.viewer), 1);
    const gaze::Glance glance =
        follower_.at(state.time_s, gaze::sighted(*scene_.model, eyes, placed.posture, target));
    gaze::apply_glance(*scene_.model, eyes, glance, placed.posture);
  }

  ModelScene scene_;
  std::optional<Rgba8> background_;
  bool has_box_;
  std::unique_ptr<MeshRenderer> renderer_;
  RasterModel loaded_;
  gaze::Follower follower_;
  // Built again whenever the glass changes its size.
  mutable std::optional<Room> room_;
  mutable PlacedModel walls_;
};

}  // namespace

ModelSource::ModelSource(const Path& input, ModelScene read)
    : Impl({.name = utf8(input),
            .kind = "3D model",
            .traits = {.placed = true, .mesh = true, .eyes = true},
            .files = read.files}),
      input_(input) {
  for (const Animation& animation : read.model->animations)
    animations_.push_back({.name = animation.name, .duration_s = animation.duration_s});
  unused_ = std::move(read);
}

Result<> ModelSource::plan(ScenePlan& plan, const Context& /*context*/, const Monitor& monitor) const {
  ORIEL_TRY(const Animation* animation,
            chosen_animation(animations_, plan.options.model.animation, info.name));
  return plan_window(plan, animation != nullptr ? animation->duration_s : 0, monitor);
}

Result<ModelScene> ModelSource::arranged(const SceneOptions& options, const Monitor& monitor) const {
  std::unique_lock lock(taking_);
  std::optional<ModelScene> scene = std::exchange(unused_, std::nullopt);
  lock.unlock();
  if (!scene) {
    ORIEL_TRY(scene, read_model_scene(input_, {.cancelled = monitor.cancelled}));
  }
  ORIEL_CHECK(arrange(*scene, info.name, options, monitor));
  return *std::move(scene);
}

Result<std::unique_ptr<Drawable>> ModelSource::prepare(const ScenePlan& plan, const Context& context,
                                                       const Monitor& monitor) const {
  ORIEL_TRY(ModelScene scene, arranged(plan.options, monitor));
  ORIEL_TRY(const RenderContext backend, render_context(context, plan.options.backend));
  ORIEL_TRY(std::unique_ptr<MeshRenderer> renderer, make_mesh_renderer(backend));
  Result<RasterModel> loaded = renderer->load(scene.model);
  if (!loaded) return fail(loaded.error().code, "{}: {}", info.name, loaded.error().message);
  const bool has_box = !plan.pixels.alpha && plan.options.model.box != false;
  return std::make_unique<ModelDrawable>(std::move(scene), plan.options.model.background, has_box,
                                         std::move(renderer), *std::move(loaded));
}

}  // namespace oriel
