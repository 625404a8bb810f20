#include "panorama_options.hpp"

#include "options.hpp"

namespace oriel::cli {

void add_panorama_options(CLI::App& command, PanoramaOptions& options, bool to_file) {
  command.option_defaults()->group("Panoramas");
  if (to_file)
    add_choice<Projection>(command, "--view", options.view,
                           {{"perspective", Projection::perspective}, {"equirect", Projection::equirect}},
                           "An ordinary view (the default), or the whole sphere");
  command
      .add_option("--view-fov", options.fov_deg, "The view's horizontal angle (default: 90 on the long side)")
      ->type_name("DEG")
      ->check(between(1, 170));
}

}  // namespace oriel::cli
