#include "source/model/placement.hpp"

#include <algorithm>
#include <charconv>

#include "core/formatted.hpp"
#include "engine/source.hpp"
#include "io/model/model_file.hpp"
#include "scene/builtin/builtin.hpp"
#include "scene/by_hand.hpp"
#include "scene/gaze/body.hpp"
#include "scene/lamps.hpp"
#include "scene/skeleton.hpp"

namespace oriel {
namespace {

constexpr const char* watcher_name = "builtin:watcher";
constexpr const char* naming_hint = "name them with --eye-nodes, --pupil-material or --head-node";

/// From the crown to about the shoulders, which the floor then cuts off, wherever the animation takes them.
BoundingBox bust_of(const ModelScene& scene, const BoundingBox& whole, const mat4& turn) {
  const Model3d& model = *scene.model;
  const gaze::Rig& rig = *scene.rig;
  BoundingBox head = carried_bounds(model, rest_posture(model), rig.head);
  if (head.empty()) head = bounds_of(model, rest_posture(model));
  const float crown = std::max(head.most.y - rig.origin.y, 0.1f * head.size().y);

  BoundingBox eyes;
  for (const Posture& posture : postures_over(model, scene.animation)) {
    const mat4 moved =
        rig.head < 0 ? mat4(1) : model_from_nodes(model, posture)[rig.head] * rig.head_from_model;
    eyes.add(turn * moved * vec4(rig.origin, 1));
  }
  return {.least = glm::max(whole.least, eyes.least - crown * vec3(1.5f, 2.1f, 1.7f)),
          .most = glm::min(whole.most, eyes.most + crown * vec3(1.5f, 1, 0.5f))};
}

Result<> place(ModelScene& scene, const ModelOptions& options, const Path& input) {
  const Model3d& model = *scene.model;
  if (scene.placement || options.place == Placement::as_is) {
    scene.placement = [options, own = std::move(scene.placement)](vec2 glass_m) {
      ModelPlacement placed = own ? own(glass_m) : ModelPlacement{};
      placed.world_from_model =
          moved_by_hand(options, placed.world_from_model, vec3(0)) * turned_by_hand(options);
      if (options.box == true && !placed.room) placed.room = Room{.glass_m = glass_m};
      return placed;
    };
    return {};
  }
  // A model that says it faces away is turned round.
  const mat4 turn = turned_by_hand(options) * glm::transpose(shapes::facing(model.character.forward));
  BoundingBox bounds = scene.animation != nullptr ? bounds_of(model, *scene.animation, turn)
                                                  : bounds_of(model, rest_posture(model), turn);
  // It grows from its feet, and a bust from its middle.
  vec3 anchor(bounds.centre().x, bounds.least.y, bounds.centre().z);
  if (options.place == Placement::bust) {
    if (!scene.rig)
      return fail(Errc::bad_option, "{}: --place bust goes by the eyes or the head, and none were found; {}",
                  utf8(input), naming_hint);
    bounds = bust_of(scene, bounds, turn);
    anchor = bounds.centre();
  }
  scene.placement = [=](vec2 glass_m) {
    const Room room{.glass_m = glass_m};
    return ModelPlacement{
        .world_from_model = moved_by_hand(options, fitted_into(room, bounds), anchor) * turn, .room = room};
  };
  return {};
}

Result<> rig(ModelScene& scene, const SceneOptions& options, const Path& input, const Monitor& monitor) {
  const GazeOptions& asked = options.gaze;
  const bool is_off = asked.target == GazeTarget::off;
  if (is_off && options.model.place != Placement::bust) return {};
  Result<std::optional<gaze::Rig>> found = gaze::rig_eyes(*scene.model, asked);
  if (!found) return fail(found.error().code, "{}: {}", utf8(input), found.error().message);
  scene.rig = *std::move(found);
  if (is_off) return {};
  if (!scene.rig && (asked.target || asked.head_share > 0.f))
    monitor.warn(utf8(input) + ": no eyes were found, and no head; " + naming_hint);
  if (scene.rig && scene.rig->head < 0 && asked.head_share > 0.f)
    monitor.warn(utf8(input) + ": no head was found for --head-follow; name it with --head-node");
  if (scene.rig && asked.vrm_ranges && !scene.rig->look_at)
    monitor.warn(utf8(input) + ": is not a VRM, so it has no range maps for --gaze-range vrm");
  if (scene.rig && input == watcher_name)
    scene.rig->head_share = asked.head_share.value_or(builtin::watcher_head_share);
  return {};
}

/// Leaves the model only the lamps that are to shine.
void light(ModelScene& scene, const ModelOptions& options, const Path& input, const Monitor& monitor) {
  Model3d& model = *scene.model;
  if (!options.own_lights) {
    if (!model.lamps.empty()) monitor.note(utf8(input) + ": has lights of its own, which --lights file uses");
    model.lamps.clear();
    return;
  }
  if (model.lamps.size() > most_lamps)
    monitor.warn(formatted("{}: has {} lights, of which the {} that light it most are used", utf8(input),
                           model.lamps.size(), most_lamps));
  expose_lamps(model, postures_over(model, scene.animation));
  if (model.lamps.empty())
    monitor.warn(utf8(input) +
                 ": has no lights that shine on it for --lights file, so it is lit as in a studio");
  else
    scene.lighting = dimmed_for_lamps(scene.lighting);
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
  if (options.model.lowers_arms) {
    std::vector<Animation>& all = scene.model->animations;
    gaze::lower_arms(*scene.model, scene.animation != nullptr ? &all[scene.animation - all.data()] : nullptr);
  }
  ORIEL_CHECK(rig(scene, options, input, monitor));
  ORIEL_CHECK(place(scene, options.model, input));
  light(scene, options.model, input, monitor);
  const bool can_follow = scene.rig && (scene.rig->has_eyes() || scene.rig->head_share > 0);
  if (!can_follow || options.gaze.target == GazeTarget::off) scene.rig.reset();
  return {};
}

}  // namespace oriel
