#include <nlohmann/json.hpp>

#include <cmath>
#include <iostream>
#include <memory>

#include "commands.hpp"
#include "core/formatted.hpp"
#include "options.hpp"
#include "pipeline/footage.hpp"
#include "pipeline/source.hpp"

namespace oriel::cli {
namespace {

struct InfoArguments {
  Path input;
  bool json = false;
  SourceOptions source;
};

nlohmann::ordered_json picture_info(const DepthChoice& choice, const SourceOptions& options) {
  constexpr std::array origins{"file", "embedded", "estimated"};
  const Picture& picture = choice.picture;
  nlohmann::ordered_json info{{"width", picture.region.width},
                              {"height", picture.region.height},
                              {"projection", picture.is_cylinder   ? "cylinder"
                                             : picture.is_equirect ? "equirect"
                                                                   : "perspective"},
                              {"fov_deg", std::round(100.0 * field_of_view_deg(picture, options)) / 100},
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
  return info;
}

Result<nlohmann::ordered_json> input_info(const Path& input, const SourceOptions& options,
                                          const Monitor& monitor) {
  if (!is_footage_name(input)) {
    ORIEL_TRY(const DepthChoice choice, choose_depth(input, options, monitor));
    return picture_info(choice, options);
  }
  ORIEL_TRY(const Footage footage, Footage::open(input, options, monitor));
  if (const Result<> whole = footage.check_lasts_to(INFINITY); !whole) monitor.warn(whole.error().message);
  const VideoSurvey& survey = footage.survey();
  nlohmann::ordered_json info = picture_info(footage.depth_choice(), options);
  info["frames"] = survey.frame_count;
  info["duration_s"] = std::round(1000 * survey.duration_s) / 1000;
  info["fps"] = std::round(1000 * survey.fps) / 1000;
  info["frame_rate"] = survey.steady ? "constant" : "variable";
  return info;
}

Result<> print_info(const InfoArguments& arguments, const Monitor& monitor) {
  ORIEL_TRY(const nlohmann::ordered_json info, input_info(arguments.input, arguments.source, monitor));
  if (arguments.json) {
    std::cout << info.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) << '\n';
    return {};
  }
  for (const auto& [key, value] : info.items())
    std::cout << formatted("{:14}{}\n", key, value.is_string() ? value.get<std::string>() : value.dump());
  return {};
}

}  // namespace

Run add_info_command(CLI::App& command) {
  const auto arguments = std::make_shared<InfoArguments>();
  command.add_option("input", arguments->input, "A photo, a panorama or a video")
      ->required()
      ->type_name("FILE");
  command.add_flag("--json", arguments->json, "Print one JSON object");
  add_source_options(command, arguments->source);
  return [arguments](const Monitor& monitor) { return print_info(*arguments, monitor); };
}

}  // namespace oriel::cli
