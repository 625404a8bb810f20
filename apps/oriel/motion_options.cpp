#include "motion_options.hpp"

#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

#include "core/formatted.hpp"
#include "number_lists.hpp"
#include "options.hpp"
#include "pipeline/keyframe_file.hpp"

namespace oriel::cli {
namespace {

template <class Target>
void add_axes_option(CLI::App& command, const std::string& name, Target& target, float most,
                     const std::string& help) {
  add_parsed(command, name, "X,Y,Z", help, [=, &target](const std::string& text) {
    const std::vector v = numbers_in<float>(text, ',', 3, 3);
    if (v.empty()) return false;
    const vec3 axes(v[0], v[1], v[2]);
    if (glm::any(glm::greaterThan(glm::abs(axes), vec3(most))))
      throw CLI::ValidationError(name,
                                 formatted("{} is not three numbers from {:g} to {:g}", text, -most, most));
    target = axes;
    return true;
  });
}

}  // namespace

void add_motion_options(CLI::App& command, RenderJob& job) {
  command.option_defaults()->group("Motion");
  MotionStyle& style = job.style;
  add_choice<Motion>(command, "--motion", job.motion, motion_names(), "The camera's move (default: sway)");
  command.add_option("--intensity", job.intensity, "The size of the motion (default: 1)")
      ->check(between(0, 10));
  add_axes_option(command, "--amplitude", style.amplitude, 10,
                  "Its size right, up and forward; sway has 1,0,0");
  add_axes_option(command, "--phase", style.phase, 1,
                  "How far each axis runs ahead; 0.25 is a quarter of a loop");
  add_choice<Easing>(
      command, "--easing", style.easing,
      {{"in-out", Easing::in_out}, {"in", Easing::in}, {"out", Easing::out}, {"linear", Easing::linear}},
      "Which ends of the move are slow (default: in-out)");
  command.add_flag_callback("--loop", [&] { style.loop = true; }, "Come back to the start");
  command.add_flag_callback(
             "--one-way", [&] { style.loop = false; }, "Go from one end to the other")
      ->excludes("--loop");
  command.add_flag("--reverse", style.reverse, "Run the motion or the keyframes backwards");
  command
      .add_option("--duration", job.duration_s,
                  "The length of the clip (default: 5, or to fit a path or an animation)")
      ->type_name("SECONDS")
      ->check(between(0.001, 86'400));
  command.add_option("--time", job.time_s, "Make a still of this moment of the clip")
      ->type_name("SECONDS")
      ->check(between(0, 86'400));
}

Result<> take_keyframes(const CLI::App& command, const Path& file, RenderJob& job, const Monitor& monitor) {
  ORIEL_TRY(job.keys, read_keyframes(file));
  if (job.style.reverse) job.keys = job.keys.reversed();
  for (const char* name : {"--intensity", "--amplitude", "--phase", "--easing", "--loop", "--one-way"})
    if (!job.motion && command.count(name) > 0)
      monitor.warn(formatted("{} has no effect on keyframes; it shapes a --motion on top of them", name));
  if (!job.keys.window) return {};

  const KeyedWindow& window = *job.keys.window;
  PhotoStageOptions& photo = job.photo;
  job.in_window = true;
  if (!photo.strength) photo.strength = window.strength;
  if (!photo.focus_m && !photo.focus_at) photo.focus_m = window.focus_m;
  if (!photo.zoom) photo.zoom = window.zoom;
  if (command.count("--viewing-distance") == 0)
    photo.viewing_distance_m = window.viewing_distance_m.value_or(photo.viewing_distance_m);
  return {};
}

}  // namespace oriel::cli
