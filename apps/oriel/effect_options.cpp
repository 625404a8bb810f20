#include "effect_options.hpp"

#include "options.hpp"

namespace oriel::cli {

void add_effect_options(CLI::App& command, Effects& effects) {
  command.option_defaults()->group("Effects");
  for (const EffectNumber& number : effect_numbers)
    command.add_option("--" + std::string(number.name), effects.*number.value, std::string(number.meaning))
        ->type_name(number.is_distance ? "METRES|inf" : "FLOAT")
        ->check(between(number.least, number.most));
  add_colour_option(
      command, "--fog-colour", [&effects](Rgba8 colour) { effects.fog_colour = colour; },
      "The fog's colour (default: c8d0d8)");
  command.add_option("--supersample", effects.supersample, "Draw N by N samples for each pixel (default: 1)")
      ->type_name("N")
      ->check(between(1, max_supersample));
}

}  // namespace oriel::cli
