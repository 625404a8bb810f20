#include <nlohmann/json.hpp>

#include <cmath>
#include <iostream>
#include <memory>

#include "commands.hpp"
#include "options.hpp"
#include "pipeline/depth_choice.hpp"

namespace oriel::cli {
namespace {

struct InfoArguments {
  Path input;
  bool json = false;
  SourceOptions source;
};

Result<> print_info(const InfoArguments& arguments, const Monitor& monitor) {
  constexpr std::array origins{"file", "embedded", "estimated"};
  ORIEL_TRY(const DepthChoice choice, choose_depth(arguments.input, arguments.source, monitor));
  const Picture& picture = choice.picture;
  nlohmann::ordered_json info{
      {"width", picture.region.width},
      {"height", picture.region.height},
      {"projection", picture.is_equirect ? "equirect" : "perspective"},
      {"fov_deg", std::round(100.0 * field_of_view_deg(picture, arguments.source)) / 100},
      {"depth", origins.at(std::to_underlying(choice.origin))},
      {"depth_source", choice.description}};
  if (const std::optional<SpherePart>& part = picture.part; picture.is_equirect && part) {
    constexpr std::array layouts{"mono", "over-under", "side-by-side"};
    const auto span = [](float from_deg, float length_deg) {
      return std::array{std::round(100.0 * from_deg) / 100,
                        std::round(100.0 * (from_deg + length_deg)) / 100};
    };
    info["longitude_deg"] = span(part->west_deg, part->width_deg);
    info["latitude_deg"] = span(part->north_deg - part->height_deg, part->height_deg);
    info["stereo"] = layouts.at(std::to_underlying(picture.eyes));
  }

  if (arguments.json) {
    std::cout << info.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) << '\n';
    return {};
  }
  for (const auto& [key, value] : info.items())
    std::cout << std::format("{:14}{}\n", key, value.is_string() ? value.get<std::string>() : value.dump());
  return {};
}

}  // namespace

Run add_info_command(CLI::App& command) {
  const auto arguments = std::make_shared<InfoArguments>();
  add_photo_argument(command, arguments->input);
  command.add_flag("--json", arguments->json, "Print one JSON object");
  add_source_options(command, arguments->source);
  return [arguments](const Monitor& monitor) { return print_info(*arguments, monitor); };
}

}  // namespace oriel::cli
