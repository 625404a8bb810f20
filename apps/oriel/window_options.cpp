#include "window_options.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/formatted.hpp"
#include "number_lists.hpp"
#include "options.hpp"
#include "pipeline/depth_choice.hpp"
#include "pipeline/model_stage.hpp"
#include "track/profile.hpp"

namespace oriel::cli {

void add_size_option(CLI::App& command, std::optional<Size>& size, const std::string& help) {
  add_parsed(command, "--size", "WxH", help, [&](const std::string& text) {
    const std::vector v = numbers_in<double>(lower_case(text), 'x', 2, 2);
    const auto is_side = [](double side) { return side >= 1 && side == std::floor(side); };
    if (v.empty() || !std::ranges::all_of(v, is_side)) return false;
    size = {.width = static_cast<int>(v[0]), .height = static_cast<int>(v[1])};
    return true;
  });
}

void add_screen_options(CLI::App& command, TrackingArguments& arguments, const std::string& help) {
  add_parsed(command, "--screen", "WxH", help, [&](const std::string& text) {
    const std::vector v = numbers_in<double>(lower_case(text), 'x', 2, 2);
    if (v.empty()) return false;
    if (std::ranges::min(v) < screen_bounds_m.least || std::ranges::max(v) > screen_bounds_m.most)
      throw CLI::ValidationError(
          "--screen", formatted("{} is not in metres, with sides from {:g} to {:g}, as in 0.53x0.3", text,
                                screen_bounds_m.least, screen_bounds_m.most));
    arguments.overrides.emplace_back([=](Profile& profile) { profile.screen_m = vec2(v[0], v[1]); });
    return true;
  });
  const auto take_distance = [&](float metres) {
    arguments.overrides.emplace_back([=](Profile& profile) { profile.viewing_distance_m = metres; });
  };
  command
      .add_option_function<float>("--viewing-distance", take_distance, "Where the eye rests (default: 0.55)")
      ->type_name("METRES")
      ->check(between(viewing_distance_bounds_m.least, viewing_distance_bounds_m.most));
}

void add_eye_option(CLI::App& command, std::optional<vec3>& eye_m, const std::string& help) {
  add_parsed(command, "--eye", "X,Y,Z", help, [&](const std::string& text) {
    const std::vector v = numbers_in<float>(text, ',', 3, 3);
    if (!v.empty()) eye_m = vec3(v[0], v[1], v[2]);
    return !v.empty();
  });
}

CLI::Option* add_place_option(CLI::App& command, const std::string& name, std::optional<vec2>& place,
                              const std::string& help) {
  return add_parsed(command, name, "X,Y", help, [name, &place](const std::string& text) {
    const std::vector v = numbers_in<float>(text, ',', 2, 2);
    if (v.empty()) return false;
    if (std::ranges::min(v) < 0 || std::ranges::max(v) > 1)
      throw CLI::ValidationError(name,
                                 text + " is not two shares of the photo from 0 to 1; 0.5,0.5 is its middle");
    place = vec2(v[0], v[1]);
    return true;
  });
}

void add_backend_option(CLI::App& command, Backend& backend) {
  add_choice<Backend>(command, "--backend", backend,
                      {{"auto", Backend::automatic}, {"cpu", Backend::cpu}, {"gpu", Backend::gpu}},
                      "auto takes a real GPU if there is one");
}

void add_photo_options(CLI::App& command, PhotoStageOptions& options) {
  command.option_defaults()->group("Photo rendering");
  command.add_option("--focus", options.focus_m, "The distance that stays still (default: the subject's)")
      ->type_name("METRES|inf")
      ->check(between(1e-4, std::numeric_limits<double>::infinity()));
  add_place_option(command, "--focus-at", options.focus_at,
                   "The point that stays still; 0,0 is the top left, 1,1 the bottom right")
      ->excludes("--focus");
  command.add_option("--zoom", options.zoom, "1 is no crop (default: the least that hides the borders)")
      ->check(between(0.1, 100));
  command
      .add_option("--strength", options.strength,
                  "Depth in a window; 1 is true scale (default: 15 cm slides 6% of the width)")
      ->check(between(0, 100));
  add_choice<Method>(command, "--method", options.layers.render.method,
                     {{"layers", Method::layers},
                      {"splat", Method::splat},
                      {"shift", Method::shift},
                      {"search", Method::search}},
                     "How the photo is warped (default: layers)");
  add_choice<Fill>(command, "--fill", options.layers.fill,
                   {{"patches", Fill::patches}, {"smooth", Fill::smooth}, {"lama", Fill::learned}},
                   "How hidden surfaces are coloured (default: patches)");
  command.add_flag("--show-holes", options.layers.render.show_holes,
                   "Paint in magenta what the photo never saw");
}

void warn_of_idle_options(const CLI::App& command, const Path& input, const Monitor& monitor) {
  const bool model = is_model_name(input);
  const bool video = is_footage_name(input);
  for (const CLI::Option* option : command.get_options())
    if (option->count() > 0 && (option->get_group().starts_with(model ? "Photo" : "3D models") ||
                                (video && option->get_name() == "--fill")))
      monitor.warn(formatted("{} has no effect on {}", option->get_name(),
                             model   ? "a 3D model"
                             : video ? "a video"
                                     : "a photo"));
}

}  // namespace oriel::cli
