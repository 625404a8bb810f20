#include "pipeline/model_stage.hpp"

#include "render/raster/raster.hpp"

namespace oriel {
namespace {

class RasterStage final : public Stage {
 public:
  RasterStage(Exhibit exhibit, std::optional<Rgba8> background, std::unique_ptr<Raster> raster,
              RasterModel loaded)
      : exhibit_(std::move(exhibit)),
        background_(background),
        raster_(std::move(raster)),
        loaded_(std::move(loaded)),
        follower_(exhibit_.rig ? exhibit_.rig->options.seed : 0) {}

  Result<> draw(const Moment& moment, ImageView<Rgba8> frame) override {
    return draw_from_outside(moment, window_camera(moment.view), frame);
  }

  Result<> draw_from_outside(const Moment& moment, const Camera& camera, ImageView<Rgba8> frame) override {
    const Setting setting = exhibit_.setting(moment.view.screen_m);
    const Model3d& model = *exhibit_.model;
    Posture posture = exhibit_.animation != nullptr ? posture_at(model, *exhibit_.animation, moment.time_s)
                                                    : rest_posture(model);
    if (exhibit_.rig) look(moment, setting.world_from_model, posture);
    std::vector<PlacedModel> scene{{loaded_, std::move(posture), setting.world_from_model}};

    Lighting lighting = exhibit_.lighting;
    lighting.key = moment.light.value_or(lighting.key);
    if (setting.room) {
      ORIEL_CHECK(build_room(*setting.room));
      scene.push_back(walls_);
    } else {
      lighting.background = background_.value_or(lighting.background);
    }
    return raster_->draw(scene, camera, lighting, frame);
  }

 private:
  void look(const Moment& moment, const mat4& world_from_model, Posture& posture) {
    const gaze::Rig& eyes = *exhibit_.rig;
    const vec3 target_m = gaze_target_m(eyes.options, moment);
    const vec3 target = glm::inverse(glm::dmat4(world_from_model)) * glm::dvec4(target_m, 1);
    const gaze::Glance glance =
        follower_.at(moment.time_s, gaze::sighted(*exhibit_.model, eyes, posture, target));
    gaze::apply_glance(*exhibit_.model, eyes, glance, posture);
  }

  Result<> build_room(const Room& room) {
    if (room_ == room) return {};
    const auto model =
        std::make_shared<const Model3d>(room_model(room, background_.value_or(default_room_colour)));
    ORIEL_TRY(walls_.model, raster_->load(model));
    walls_.posture = rest_posture(*model);
    room_ = room;
    return {};
  }

  Exhibit exhibit_;
  std::optional<Rgba8> background_;
  std::unique_ptr<Raster> raster_;
  RasterModel loaded_;
  gaze::Follower follower_;
  std::optional<Room> room_;
  PlacedModel walls_;
};

}  // namespace

vec3 gaze_target_m(const GazeOptions& options, const Moment& moment) {
  // The pointer is held a little off the glass, or eyes just behind it would squint.
  if (options.target == GazeTarget::mouse && moment.pointer_m)
    return {*moment.pointer_m, 0.5f * moment.view.screen_m.y};
  return options.target == GazeTarget::point ? options.point_m : moment.viewer_m;
}

Result<ModelStage> open_model_stage(const Path& input, const ModelOptions& options,
                                    const Processor& processor, const Monitor& monitor) {
  ORIEL_TRY(Exhibit exhibit, open_exhibit(input, options, monitor));
  ModelStage opened{.files = exhibit.files,
                    .loop_s = exhibit.animation != nullptr ? exhibit.animation->duration_s : 0.0,
                    .watches = exhibit.rig.has_value()};
  ORIEL_TRY(std::unique_ptr<Raster> raster, make_raster(processor));
  Result<RasterModel> loaded = raster->load(exhibit.model);
  if (!loaded) return fail(loaded.error().code, "{}: {}", utf8(input), loaded.error().message);
  opened.stage = std::make_unique<RasterStage>(std::move(exhibit), options.background, std::move(raster),
                                               *std::move(loaded));
  return opened;
}

}  // namespace oriel
