#include "pipeline/model_stage.hpp"

#include <algorithm>
#include <charconv>
#include <functional>

#include "io/model/model_file.hpp"
#include "render/raster/raster.hpp"
#include "scene/builtin/builtin.hpp"
#include "scene/gaze/rig.hpp"
#include "scene/shapes.hpp"

namespace oriel {
namespace {

constexpr std::string_view builtin_prefix = "builtin:";
constexpr const char* watcher_name = "builtin:watcher";

/// Where a model stands behind a glass of some size.
struct Setting {
  mat4 world_from_model{1};
  std::optional<Room> room;
};

/// A model and how it is shown.
struct Exhibit {
  std::shared_ptr<Model3d> model;
  const Animation* animation = nullptr;
  std::optional<gaze::Rig> rig;
  std::function<Setting(vec2 glass_m)> setting;  ///< Empty until it has been placed.
  Lighting lighting;
};

/// Null for none.
Result<const Animation*> chosen_animation(const Model3d& model, const std::string& choice,
                                          const Path& input) {
  const std::vector<Animation>& all = model.animations;
  if (choice == "none") return nullptr;
  if (choice.empty()) {
    // FBX files often start with a take in which nothing happens.
    const auto first = std::ranges::find_if(all, [](const Animation& each) { return each.duration_s > 0; });
    return first == all.end() ? nullptr : &*first;
  }
  for (const Animation& each : all)
    if (lower_case(each.name) == lower_case(choice)) return &each;
  std::size_t number = 0;
  const char* end = choice.data() + choice.size();
  if (std::from_chars(choice.data(), end, number).ptr == end && number >= 1 && number <= all.size())
    return &all[number - 1];

  std::string names;
  for (std::size_t i = 0; i < all.size(); ++i)
    names += std::to_string(i + 1) + (all[i].name.empty() ? "" : " (" + all[i].name + ")") + ", ";
  return fail(Errc::bad_option, "{}: has no animation {}; give --animation one of: {}none", utf8(input),
              choice, names);
}

/// From the top of the model to about the shoulders, which the floor then cuts off.
BoundingBox bust_of(const BoundingBox& whole, vec3 eyes) {
  const float crown = std::max(whole.most.y - eyes.y, 0.02f * whole.size().y);
  return {.least = glm::max(whole.least, eyes - crown * vec3(1.5f, 2.1f, 1.7f)),
          .most = glm::min(whole.most, eyes + crown * vec3(1.5f, 1, 0.5f))};
}

Result<> place(Exhibit& exhibit, const ModelOptions& options, const Path& input) {
  const Model3d& model = *exhibit.model;
  const mat4 asked = shapes::turned(glm::radians(options.turn_deg), shapes::y_axis);
  if (options.place == Placement::as_is) {
    exhibit.setting = [=](vec2) { return Setting{asked}; };
    return {};
  }
  // A model that says it faces away is turned round.
  const mat4 turn = asked * glm::transpose(shapes::facing(model.character.forward));
  BoundingBox bounds = exhibit.animation != nullptr ? bounds_of(model, *exhibit.animation, turn)
                                                    : bounds_of(model, rest_posture(model), turn);
  if (options.place == Placement::bust) {
    if (!exhibit.rig)
      return fail(Errc::bad_option,
                  "{}: --place bust goes by the eyes, and none were found; name them with --eye-nodes or "
                  "--pupil-material",
                  utf8(input));
    bounds = bust_of(bounds, turn * vec4(exhibit.rig->origin, 1));
  }
  exhibit.setting = [=](vec2 glass_m) {
    const Room room{.glass_m = glass_m};
    return Setting{.world_from_model = fitted_into(room, bounds) * turn, .room = room};
  };
  return {};
}

Result<> rig(Exhibit& exhibit, const ModelOptions& options, const Path& input, const Monitor& monitor) {
  const std::optional<GazeTarget> target = options.gaze.target;
  if (target == GazeTarget::off && options.place != Placement::bust) return {};
  Result<std::optional<gaze::Rig>> found = gaze::rig_eyes(*exhibit.model, options.gaze);
  if (!found) return fail(found.error().code, "{}: {}", utf8(input), found.error().message);
  exhibit.rig = *std::move(found);
  if (!exhibit.rig && target && target != GazeTarget::off)
    monitor.warn(utf8(input) + ": no eyes were found; name them with --eye-nodes or --pupil-material");
  if (exhibit.rig && options.gaze.vrm_ranges && !exhibit.rig->look_at)
    monitor.warn(utf8(input) + ": is not a VRM, so it has no range maps for --gaze-range vrm");
  return {};
}

Result<Exhibit> builtin_exhibit(const std::string& name) {
  const auto shared = [](Model3d model) { return std::make_shared<Model3d>(std::move(model)); };
  if (name == "builtin:box")
    return Exhibit{.model = shared(builtin::flower()), .setting = [](vec2 glass_m) {
                     const Room room = builtin::flower_room(glass_m);
                     return Setting{.world_from_model = builtin::flower_placement(room), .room = room};
                   }};
  if (name == "builtin:void")
    return Exhibit{.model = shared(builtin::deep_field()),
                   .setting = [](vec2 glass_m) { return Setting{builtin::deep_field_placement(glass_m)}; },
                   .lighting = builtin::deep_field_lighting()};
  if (name == watcher_name) return Exhibit{.model = shared(builtin::watcher())};
  std::string names;
  for (const std::string& known : builtin_names()) names += (names.empty() ? "" : ", ") + known;
  return fail(Errc::bad_option, "{}: no such scene; give one of {}", name, names);
}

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

bool is_model_name(const Path& input) {
  return utf8(input).starts_with(builtin_prefix) || is_model_file_name(input);
}

std::vector<std::string> builtin_names() { return {"builtin:box", "builtin:void", watcher_name}; }

Result<ModelStage> open_model_stage(const Path& input, const ModelOptions& options,
                                    const Processor& processor, const Monitor& monitor) {
  ModelStage opened;
  Exhibit exhibit;
  if (utf8(input).starts_with(builtin_prefix)) {
    ORIEL_TRY(exhibit, builtin_exhibit(utf8(input)));
  } else {
    ORIEL_TRY(ModelFile file, read_model(input, monitor));
    exhibit.model = std::make_shared<Model3d>(std::move(file.model));
    opened.files = std::move(file.files);
  }
  ORIEL_TRY(exhibit.animation, chosen_animation(*exhibit.model, options.animation, input));
  if (exhibit.animation != nullptr) opened.loop_s = exhibit.animation->duration_s;
  ORIEL_CHECK(rig(exhibit, options, input, monitor));
  if (!exhibit.setting) ORIEL_CHECK(place(exhibit, options, input));
  if (options.gaze.target == GazeTarget::off) exhibit.rig.reset();
  opened.watches = exhibit.rig.has_value();
  if (exhibit.rig && input == watcher_name)
    exhibit.rig->options.head_share = options.gaze.head_share.value_or(builtin::watcher_head_share);

  ORIEL_TRY(std::unique_ptr<Raster> raster, make_raster(processor));
  Result<RasterModel> loaded = raster->load(exhibit.model);
  if (!loaded) return fail(loaded.error().code, "{}: {}", utf8(input), loaded.error().message);
  opened.stage = std::make_unique<RasterStage>(std::move(exhibit), options.background, std::move(raster),
                                               *std::move(loaded));
  return opened;
}

}  // namespace oriel
