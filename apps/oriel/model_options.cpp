#include "model_options.hpp"

#include "gaze_options.hpp"
#include "options.hpp"

namespace oriel::cli {

void add_model_options(CLI::App& command, ModelOptions& options) {
  const std::string earlier_group = command.option_defaults()->get_group();
  command.option_defaults()->group("3D models");
  add_choice<Placement>(command, "--place", options.place,
                        {{"fit", Placement::fit}, {"bust", Placement::bust}, {"as-is", Placement::as_is}},
                        "Fit it into a lit box (the default), fit its head, or keep its coordinates");
  command.add_option("--turn", options.turn_deg, "Turn it to face this far to the viewer's right (0)")
      ->type_name("DEG")
      ->check(between(-360, 360));
  add_colour_option(
      command, "--background", [&options](Rgba8 colour) { options.background = colour; },
      "The colour of the box, or of empty space");
  command.add_option("--animation", options.animation, "Which one plays (default: the first)")
      ->type_name("NAME|NUMBER|none");
  command.option_defaults()->group(earlier_group);
  add_gaze_options(command, options.gaze);
}

}  // namespace oriel::cli
