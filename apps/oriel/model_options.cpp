#include "model_options.hpp"

#include "options.hpp"

namespace oriel::cli {

void add_model_options(CLI::App& command, ModelOptions& options) {
  const std::string earlier_group = command.option_defaults()->get_group();
  command.option_defaults()->group("3D models");
  add_choice<Placement>(command, "--place", options.place,
                        {{"fit", Placement::fit}, {"as-is", Placement::as_is}},
                        "Fit it into a lit box (the default), or keep its coordinates");
  add_colour_option(
      command, "--background", [&options](Rgba8 colour) { options.background = colour; },
      "The colour of the box, or of empty space");
  command.add_option("--animation", options.animation, "Which one plays (default: the first)")
      ->type_name("NAME|NUMBER|none");
  command.option_defaults()->group(earlier_group);
}

}  // namespace oriel::cli
