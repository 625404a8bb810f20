#include "pipeline/model_stage.hpp"

#include <algorithm>
#include <charconv>
#include <functional>

#include "io/model/model_file.hpp"
#include "render/raster/raster.hpp"
#include "scene/builtin/builtin.hpp"
#include "scene/shapes.hpp"

namespace oriel {
namespace {

constexpr std::string_view builtin_prefix = "builtin:";

/// Where a model stands behind a glass of some size.
struct Setting {
  mat4 world_from_model{1};
  std::optional<Room> room;
};

/// A model and how it is shown.
struct Exhibit {
  std::shared_ptr<const Model3d> model;
  const Animation* animation = nullptr;
  std::function<Setting(vec2 glass_m)> setting = [](vec2) { return Setting{}; };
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

void fit_into_room(Exhibit& exhibit) {
  const Model3d& model = *exhibit.model;
  const BoundingBox bounds = exhibit.animation != nullptr ? bounds_of(model, *exhibit.animation)
                                                          : bounds_of(model, rest_posture(model));
  // A model that says it faces away is turned round, about its own middle.
  const mat4 turn = shapes::moved(bounds.centre()) * glm::transpose(shapes::facing(model.character.forward)) *
                    shapes::moved(-bounds.centre());
  exhibit.setting = [=](vec2 glass_m) {
    const Room room{.glass_m = glass_m};
    return Setting{.world_from_model = fitted_into(room, bounds) * turn, .room = room};
  };
}

Result<Exhibit> builtin_exhibit(const std::string& name) {
  const auto shared = [](Model3d model) { return std::make_shared<const Model3d>(std::move(model)); };
  if (name == "builtin:box")
    return Exhibit{.model = shared(builtin::flower()), .setting = [](vec2 glass_m) {
                     const Room room = builtin::flower_room(glass_m);
                     return Setting{.world_from_model = builtin::flower_placement(room), .room = room};
                   }};
  if (name == "builtin:void")
    return Exhibit{.model = shared(builtin::deep_field()),
                   .setting = [](vec2 glass_m) { return Setting{builtin::deep_field_placement(glass_m)}; },
                   .lighting = builtin::deep_field_lighting()};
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
        loaded_(std::move(loaded)) {}

  Result<> draw(const Moment& moment, ImageView<Rgba8> frame) override {
    return draw_from_outside(moment, window_camera(moment.view), frame);
  }

  Result<> draw_from_outside(const Moment& moment, const Camera& camera, ImageView<Rgba8> frame) override {
    const Setting setting = exhibit_.setting(moment.view.screen_m);
    const Model3d& model = *exhibit_.model;
    Posture posture = exhibit_.animation != nullptr ? posture_at(model, *exhibit_.animation, moment.time_s)
                                                    : rest_posture(model);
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
  std::optional<Room> room_;
  PlacedModel walls_;
};

}  // namespace

bool is_model_name(const Path& input) {
  return utf8(input).starts_with(builtin_prefix) || is_model_file_name(input);
}

std::vector<std::string> builtin_names() { return {"builtin:box", "builtin:void"}; }

Result<ModelStage> open_model_stage(const Path& input, const ModelOptions& options,
                                    const Processor& processor, const Monitor& monitor) {
  ModelStage opened;
  Exhibit exhibit;
  const bool is_builtin = utf8(input).starts_with(builtin_prefix);
  if (is_builtin) {
    ORIEL_TRY(exhibit, builtin_exhibit(utf8(input)));
  } else {
    ORIEL_TRY(ModelFile file, read_model(input, monitor));
    exhibit.model = std::make_shared<const Model3d>(std::move(file.model));
    opened.files = std::move(file.files);
  }
  ORIEL_TRY(exhibit.animation, chosen_animation(*exhibit.model, options.animation, input));
  if (exhibit.animation != nullptr) opened.loop_s = exhibit.animation->duration_s;
  if (!is_builtin && options.place == Placement::fit) fit_into_room(exhibit);

  ORIEL_TRY(std::unique_ptr<Raster> raster, make_raster(processor));
  Result<RasterModel> loaded = raster->load(exhibit.model);
  if (!loaded) return fail(loaded.error().code, "{}: {}", utf8(input), loaded.error().message);
  opened.stage = std::make_unique<RasterStage>(std::move(exhibit), options.background, std::move(raster),
                                               *std::move(loaded));
  return opened;
}

}  // namespace oriel
