#include "pipeline/exhibit.hpp"

#include <algorithm>
#include <charconv>

#include "io/model/model_file.hpp"
#include "scene/builtin/builtin.hpp"
#include "scene/shapes.hpp"

namespace oriel {
namespace {

constexpr std::string_view builtin_prefix = "builtin:";
constexpr const char* watcher_name = "builtin:watcher";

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

}  // namespace

bool is_model_name(const Path& input) {
  return utf8(input).starts_with(builtin_prefix) || is_model_file_name(input);
}

std::vector<std::string> builtin_names() { return {"builtin:box", "builtin:void", watcher_name}; }

Result<Exhibit> open_exhibit(const Path& input, const ModelOptions& options, const Monitor& monitor) {
  Exhibit exhibit;
  if (utf8(input).starts_with(builtin_prefix)) {
    ORIEL_TRY(exhibit, builtin_exhibit(utf8(input)));
  } else {
    ORIEL_TRY(ModelFile file, read_model(input, monitor));
    exhibit.model = std::make_shared<Model3d>(std::move(file.model));
    exhibit.files = std::move(file.files);
  }
  ORIEL_TRY(exhibit.animation, chosen_animation(*exhibit.model, options.animation, input));
  ORIEL_CHECK(rig(exhibit, options, input, monitor));
  if (!exhibit.setting) ORIEL_CHECK(place(exhibit, options, input));
  if (options.gaze.target == GazeTarget::off) exhibit.rig.reset();
  if (exhibit.rig && input == watcher_name)
    exhibit.rig->options.head_share = options.gaze.head_share.value_or(builtin::watcher_head_share);

  return exhibit;
}

}  // namespace oriel
