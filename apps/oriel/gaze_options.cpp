#include "gaze_options.hpp"

#include <algorithm>
#include <cmath>

#include "core/formatted.hpp"
#include "number_lists.hpp"
#include "options.hpp"

namespace oriel::cli {
namespace {

std::optional<vec3> three_numbers(const std::string& text) {
  const std::vector numbers = numbers_in<float>(text, ',', 3, 3);
  return numbers.empty() ? std::nullopt : std::optional(vec3(numbers[0], numbers[1], numbers[2]));
}

void add_reach(CLI::App& command, const std::string& name, gaze::Reach& reach, float most,
               const std::string& help) {
  add_parsed(command, name, "SIDE,UP,DOWN", help, [&reach, name, most](const std::string& text) {
    const std::optional<vec3> given = three_numbers(text);
    if (given && glm::clamp(*given, 0.f, most) != *given)
      throw CLI::ValidationError(name, formatted("each of {} must be from 0 to {:g}", text, most));
    if (given) reach = {.side = given->x, .up = given->y, .down = given->z};
    return given.has_value();
  });
}

void add_names(CLI::App& command, const std::string& name, std::vector<std::string>& names,
               const std::string& form, const std::string& help) {
  add_parsed(command, name, form, help, [&names](const std::string& text) {
    names.clear();
    for (const auto part : std::views::split(text, ','))
      names.push_back(CLI::detail::trim_copy({part.begin(), part.end()}));
    return !names.empty() && std::ranges::none_of(names, &std::string::empty);
  });
}

void add_finding_options(CLI::App& command, GazeOptions& options) {
  add_choice<EyeKind>(command, "--eye-kind", options.kind,
                      {{"rotating", EyeKind::rotating}, {"painted", EyeKind::painted}},
                      "How the eyes move (default: as the model allows)");
  add_names(command, "--eye-nodes", options.eye_nodes, "LEFT,RIGHT", "The nodes or joints that rotate");
  command.add_option("--head-node", options.head_node, "The node or joint of the head")
      ->type_name("NAME")
      ->check(not_empty);
  add_names(command, "--pupil-material", options.pupil_materials, "NAME,...",
            "The materials whose textures slide");
  add_parsed(command, "--gaze-forward", "X,Y,Z", "Where the eyes look at rest, in the model's axes",
             [&options](const std::string& text) {
               options.forward = three_numbers(text);
               if (options.forward && std::hypot(options.forward->x, options.forward->z) < 1e-6f)
                 throw CLI::ValidationError("--gaze-forward", "it needs an X or a Z, as in 0,0,-1");
               return options.forward.has_value();
             });
}

}  // namespace

void add_gaze_options(CLI::App& command, GazeOptions& options) {
  const std::string earlier_group = command.option_defaults()->get_group();
  command.option_defaults()->group("Eyes");
  const std::vector<std::pair<std::string, bool>> on_off{{"on", true}, {"off", false}};

  add_parsed(command, "--gaze", "viewer|mouse|off|X,Y,Z",
             "What eyes follow (default: the viewer for a model, and off for a photo)",
             [&options](const std::string& text) {
               const std::optional<vec3> point_m = three_numbers(text);
               options.point_m = point_m.value_or(vec3(0));
               options.target = text == "viewer"  ? GazeTarget::viewer
                                : text == "mouse" ? GazeTarget::mouse
                                : text == "off"   ? GazeTarget::off
                                                  : GazeTarget::point;
               return point_m || options.target != GazeTarget::point;
             });
  command.add_option("--gaze-seed", options.seed, "Chooses when eyes blink and wander (0)")->type_name("N");

  command.option_defaults()->group("3D models' eyes");
  add_finding_options(command, options);
  add_reach(command, "--gaze-limits", options.reach_deg, 90, "How far eyes rotate, in degrees (35,25,25)");
  add_choice<bool>(command, "--gaze-range", options.vrm_ranges, {{"contact", false}, {"vrm", true}},
                   "Meet the target (the default), or follow a VRM's range maps");
  add_reach(command, "--pupil-limits", options.painted.reach, 10,
            "How far pupils slide, in texture units (0.2,0.15,0.2)");
  add_parsed(command, "--pupil-rest", "X,Y", "Where pupils go with nothing to follow (0,0)",
             [&options](const std::string& text) {
               const std::vector numbers = numbers_in<float>(text, ',', 2, 2);
               if (!numbers.empty()) options.painted.rest = {numbers[0], numbers[1]};
               return !numbers.empty();
             });
  const auto add_length = [&](const char* name, auto& length, double least, const char* help) {
    command.add_option(name, length, help)->type_name("LENGTH")->check(between(least, 1e9));
  };
  add_length("--head-radius", options.painted.head_radius, 1e-6,
             "From the head's centre to painted eyes (0.3)");
  add_length("--gaze-near", options.least_depth, 0,
             "Ignore a target no farther ahead (0.25 if painted, else 0)");
  add_length("--gaze-far", options.greatest_distance, 0, "Ignore a target that is farther away");
  add_choice<bool>(command, "--converge", options.converge, on_off,
                   "Aim each eye on its own (default: those that rotate)");
  command.add_option("--head-follow", options.head_share, "How much of the turn the head makes (0)")
      ->type_name("0..1")
      ->check(between(0, 1));
  add_choice<bool>(command, "--blink", options.blinks, on_off, "Blink, if the model can (on)");
  command.option_defaults()->group(earlier_group);
}

}  // namespace oriel::cli
