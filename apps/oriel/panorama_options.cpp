#include "panorama_options.hpp"

#include "number_lists.hpp"
#include "options.hpp"

namespace oriel::cli {

void add_look_option(CLI::App& command, std::optional<Look>& look) {
  add_parsed(command, "--look", "YAW,PITCH[,ROLL]", "Degrees to the right, up and clockwise",
             [&](const std::string& text) {
               const std::vector v = numbers_in<float>(text, ',', 2, 3);
               if (!v.empty())
                 look = Look{.yaw_deg = v[0], .pitch_deg = v[1], .roll_deg = v.size() > 2 ? v[2] : 0};
               return !v.empty();
             });
}

void add_panorama_options(CLI::App& command, PanoramaOptions& options, bool to_file) {
  command.option_defaults()->group("Panoramas");
  command
      .add_option("--view-fov", options.fov_deg, "The view's horizontal angle (default: 90 on the long side)")
      ->type_name("DEG")
      ->check(between(1, 170));
  if (!to_file) {
    add_look_option(command, options.look);
    return;
  }
  add_choice<Projection>(command, "--view", options.view,
                         {{"perspective", Projection::perspective}, {"equirect", Projection::equirect}},
                         "An ordinary view (the default), or the whole sphere");
  command
      .add_option("--sweep", options.sweep_deg,
                  "How far a clip looks round; 360 is a full turn (default: 40, or 0 with --motion)")
      ->type_name("DEG")
      ->check(between(-3600, 3600));
  command.add_flag("--mono", options.mono, "Write only the left eye of a stereo panorama's sphere");
}

}  // namespace oriel::cli
