#include <nlohmann/json.hpp>

#include <cmath>
#include <iostream>
#include <memory>

#include "commands.hpp"
#include "core/formatted.hpp"
#include "source/depth/measured_depth.hpp"
#include "source/registry.hpp"

namespace oriel::cli {
namespace {

nlohmann::ordered_json picture_info(const DepthChoice& choice, const LoadOptions& options) {
  constexpr std::array origins{"file", "embedded", "estimated", "stereo"};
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
  if (choice.pair)
    info["baseline_m"] = std::round(1e6 * rig_of(picture, choice.pair->baseline_m, options).baseline_m) / 1e6;
  return info;
}

Result<nlohmann::ordered_json> input_info(const Path& input, const LoadOptions& options,
                                          const Monitor& monitor) {
  ORIEL_TRY(const std::optional<SourceSurvey> found, survey_source(input, options, monitor));
  if (!found) return fail(Errc::bad_option, "{}: is not a photo, a panorama or a video", utf8(input));
  nlohmann::ordered_json info = picture_info(found->depth, options);
  if (!found->video) return info;
  const VideoSurvey& survey = *found->video;
  info["frames"] = survey.frame_count;
  info["duration_s"] = std::round(1000 * survey.duration_s) / 1000;
  info["fps"] = std::round(1000 * survey.fps) / 1000;
  info["frame_rate"] = survey.steady ? "constant" : "variable";
  return info;
}

Result<> print_info(const Job& job, bool json, const Monitor& monitor) {
  ORIEL_CHECK(check_options(job, command::info));
  ORIEL_TRY(const nlohmann::ordered_json info, input_info(job.inputs.front(), job.load, monitor));
  if (json) {
    std::cout << info.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) << '\n';
    return {};
  }
  for (const auto& [key, value] : info.items())
    std::cout << formatted("{:14}{}\n", key, value.is_string() ? value.get<std::string>() : value.dump());
  return {};
}

}  // namespace

Run add_info_command(CLI::App& command) {
  const auto job = std::make_shared<Job>();
  const auto json = std::make_shared<bool>();
  add_input(command, *job, "A photo, a panorama or a video")->required();
  command.add_flag("--json", *json, "Print one JSON object");
  return with_table(command, command::info, job, [json](const Job& whole, const Monitor& monitor) {
    return print_info(whole, *json, monitor);
  });
}

}  // namespace oriel::cli
