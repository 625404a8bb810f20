#include "model_options.hpp"

#include <charconv>

#include "options.hpp"

namespace oriel::cli {
namespace {

Rgba8 background_from(const std::string& text) {
  const std::string digits = text.substr(text.starts_with('#') ? 1 : 0);
  const char* end = digits.data() + digits.size();
  unsigned value = 0;
  if (digits.size() != 6 || std::from_chars(digits.data(), end, value, 16).ptr != end)
    throw CLI::ValidationError("--background", text + " is not six hexadecimal digits, such as 20304a");
  const auto byte = [=](int shift) { return static_cast<std::uint8_t>(value >> shift); };
  return {.r = byte(16), .g = byte(8), .b = byte(0), .a = 255};
}

}  // namespace

void add_model_options(CLI::App& command, ModelOptions& options) {
  const std::string earlier_group = command.option_defaults()->get_group();
  command.option_defaults()->group("3D models");
  add_choice<Placement>(command, "--place", options.place,
                        {{"fit", Placement::fit}, {"as-is", Placement::as_is}},
                        "Fit it into a lit box (the default), or keep its coordinates");
  command
      .add_option_function<std::string>(
          "--background", [&options](const std::string& text) { options.background = background_from(text); },
          "The colour of the box, or of empty space")
      ->type_name("RRGGBB");
  command.add_option("--animation", options.animation, "Which one plays (default: the first)")
      ->type_name("NAME|NUMBER|none");
  command.option_defaults()->group(earlier_group);
}

}  // namespace oriel::cli
