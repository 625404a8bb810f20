#include "source/model/placement.hpp"

#include <algorithm>
#include <charconv>

#include "engine/source.hpp"
#include "io/model/model_file.hpp"
#include "scene/builtin/builtin.hpp"
#include "scene/shapes.hpp"

namespace oriel {
namespace {

constexpr const char* watcher_name = "builtin:watcher";

/// From the top of the model to about the shoulders, which the floor then cuts off.
BoundingBox bust_of(const BoundingBox& whole, vec3 eyes) {
  const float crown = std::max(whole.most.y - eyes.y, 0.02f * whole.size().y);
  return {.least = glm::max(whole.least, eyes - crown * vec3(1.5f, 2.1f, 1.7f)),
          .most = glm::min(whole.most, eyes + crown * vec3(1.5f, 1, 0.5f))};
}

Result<> place(ModelScene& scene, const ModelOptions& options, const Path& input) {
  const Model3d& model = *scene.model;
  const mat4 asked = shapes::turned(glm::radians(options.turn_deg), shapes::y_axis);
  if (options.place == Placement::as_is) {
    scene.placement = [=](vec2) { return ModelPlacement{asked}; };
    return {};
  }
  // A model that says it faces away is turned round.
  const mat4 turn = asked * glm::transpose(shapes::facing(model.character.forward));
  BoundingBox bounds = scene.animation != nullptr ? bounds_of(model, *scene.animation, turn)
                                                  : bounds_of(model, rest_posture(model), turn);
  if (options.place == Placement::bust) {
    if (!scene.rig)
      return fail(Errc::bad_option,
                  "{}: --place bust goes by the eyes, and none were found; name them with --eye-nodes or "
                  "--pupil-material",
                  utf8(input));
    bounds = bust_of(bounds, turn * vec4(scene.rig->origin, 1));
  }
  scene.placement = [=](vec2 glass_m) {
    const Room room{.glass_m = glass_m};
    return ModelPlacement{.world_from_model = fitted_into(room, bounds) * turn, .room = room};
  };
  return {};
}

Result<> rig(ModelScene& scene, const SceneOptions& options, const Path& input, const Monitor& monitor) {
  const std::optional<GazeTarget> target = options.gaze.target;
  if (target == GazeTarget::off && options.model.place != Placement::bust) return {};
  Result<std::optional<gaze::Rig>> found = gaze::rig_eyes(*scene.model, options.gaze);
  if (!found) return fail(found.error().code, "{}: {}", utf8(input), found.error().message);
  scene.rig = *std::move(found);
  if (!scene.rig && target && target != GazeTarget::off)
    monitor.warn(utf8(input) + ": no eyes were found; name them with --eye-nodes or --pupil-material");
  if (scene.rig && options.gaze.vrm_ranges && !scene.rig->look_at)
    monitor.warn(utf8(input) + ": is not a VRM, so it has no range maps for --gaze-range vrm");
  return {};
}

Result<ModelScene> builtin_scene(const std::string& name) {
  const auto shared = [](Model3d model) { return std::make_shared<Model3d>(std::move(model)); };
  if (name == "builtin:box")
    return ModelScene{.model = shared(builtin::flower()), .placement = [](vec2 glass_m) {
                        const Room room = builtin::flower_room(glass_m);
                        return ModelPlacement{.world_from_model = builtin::flower_placement(room),
                                              .room = room};
                      }};
  if (name == "builtin:void")
    return ModelScene{
        .model = shared(builtin::deep_field()),
        .placement = [](vec2 glass_m) { return ModelPlacement{builtin::deep_field_placement(glass_m)}; },
        .lighting = builtin::deep_field_lighting()};
  if (name == watcher_name) return ModelScene{.model = shared(builtin::watcher())};
  std::string names;
  for (const std::string& known : builtin_names()) names += (names.empty() ? "" : ", ") + known;
  return fail(Errc::bad_option, "{}: no such scene; give one of {}", name, names);
}

}  // namespace

bool is_model_name(const Path& input) { return is_builtin_name(input) || is_model_file_name(input); }

std::vector<std::string> builtin_names() { return {"builtin:box", "builtin:void", watcher_name}; }

Result<const Animation*> chosen_animation(const std::vector<Animation>& all, const std::string& choice,
                                          const Path& input) {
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

Result<ModelScene> read_model_scene(const Path& input, const Monitor& monitor) {
  if (is_builtin_name(input)) return builtin_scene(utf8(input));
  ORIEL_TRY(ModelFile file, read_model(input, monitor));
  return ModelScene{.model = std::make_shared<Model3d>(std::move(file.model)),
                    .files = std::move(file.files)};
}

Result<> arrange(ModelScene& scene, const Path& input, const SceneOptions& options, const Monitor& monitor) {
  ORIEL_TRY(scene.animation, chosen_animation(scene.model->animations, options.model.animation, input));
  ORIEL_CHECK(rig(scene, options, input, monitor));
  if (!scene.placement) ORIEL_CHECK(place(scene, options.model, input));
  if (options.gaze.target == GazeTarget::off) scene.rig.reset();
  if (scene.rig && input == watcher_name)
    scene.rig->options.head_share = options.gaze.head_share.value_or(builtin::watcher_head_share);

  return {};
}

}  // namespace oriel
