#include "options.hpp"

#include <charconv>
#include <cmath>

#include "core/formatted.hpp"

namespace oriel::cli {

std::string not_empty(const std::string& text) { return text.empty() ? "the name is empty" : ""; }

CLI::Validator between(double least, double most) {
  const auto check = [=](const std::string& text) {
    char* end = nullptr;
    const double value = std::strtod(text.c_str(), &end);
    const bool fits = !text.empty() && *end == '\0' && value >= least && value <= most;
    return fits ? std::string() : formatted("{} is not a number from {:g} to {:g}", text, least, most);
  };
  return {check, ""};
}

void add_colour_option(CLI::App& command, const std::string& name, const std::function<void(Rgba8)>& set,
                       const std::string& help) {
  const auto parse = [=](const std::string& text) {
    const std::string digits = text.substr(text.starts_with('#') ? 1 : 0);
    const char* end = digits.data() + digits.size();
    unsigned value = 0;
    if (digits.size() != 6 || std::from_chars(digits.data(), end, value, 16).ptr != end)
      throw CLI::ValidationError(name, text + " is not six hexadecimal digits, such as 20304a");
    const auto byte = [=](int shift) { return static_cast<std::uint8_t>(value >> shift); };
    set({.r = byte(16), .g = byte(8), .b = byte(0), .a = 255});
  };
  command.add_option_function<std::string>(name, parse, help)->type_name("RRGGBB");
}

void add_photo_argument(CLI::App& command, Path& photo) {
  command.add_option("photo", photo, "A JPEG, PNG, HEIC, AVIF, WebP, JXL, TIFF or EXR")
      ->required()
      ->type_name("FILE");
}

void add_model_folder_option(CLI::App& command, ModelStore& store) {
  command
      .add_option("--model-dir", store.folder, "Where models are kept (ORIEL_MODEL_DIR, or the user's cache)")
      ->type_name("FOLDER")
      ->check(not_empty);
}

void add_source_options(CLI::App& command, SourceOptions& options) {
  const std::string earlier_group = command.option_defaults()->get_group();
  command.option_defaults()->group("Photo and depth");
  DepthRange& range = options.depth_range;

  command.add_option("--depth", options.depth, "Depth map, stretched over the photo")
      ->type_name("FILE")
      ->check(not_empty);
  add_choice<Packing>(command, "--packing", options.packing,
                      {{"side-by-side", Packing::depth_right},
                       {"over-under", Packing::depth_below},
                       {"depth-left", Packing::depth_left},
                       {"depth-above", Packing::depth_above}},
                      "Half of the picture is its depth: the right, lower, left or upper");
  command
      .add_option("--depth-model", options.depth_model,
                  "Estimate the depth with this model; see `oriel models`")
      ->type_name("NAME|FILE")
      ->check(not_empty);
  add_choice<ModelKind>(command, "--depth-model-kind", options.depth_model_kind,
                        {{"depth-anything-v2", ModelKind::depth_anything_v2},
                         {"depth-anything-v3", ModelKind::depth_anything_v3},
                         {"dpt", ModelKind::dpt},
                         {"midas", ModelKind::midas}},
                        "The model's family (told from its input and its name)");
  add_model_folder_option(command, options.models);
  add_choice<DepthKind>(command, "--depth-kind", options.depth_kind,
                        {{"disparity", DepthKind::disparity},
                         {"distance", DepthKind::distance},
                         {"relative-distance", DepthKind::relative_distance}},
                        "Larger is nearer (the default), distances, or distances from --near to --far");
  add_choice<DepthEncoding>(command, "--depth-encoding", options.depth_encoding,
                            {{"grey", DepthEncoding::grey}, {"unity-rgba", DepthEncoding::unity_rgba}},
                            "How the depth map stores a number");
  command.add_flag("--invert-depth", range.invert, "Swap near and far, for a map where dark is near");
  command.add_option("--depth-scale", range.metres_per_unit, "Metres to one unit of a distance map (1)")
      ->type_name("METRES")
      ->check(between(1e-9, 1e9));
  command.add_option("--near", range.near_m, "Distance of the nearest value in the map (1)")
      ->type_name("METRES")
      ->check(between(1e-3, 1e6));
  command.add_option("--far", range.far_m, "Distance of the farthest value in the map (10)")
      ->type_name("METRES|inf")
      ->check(between(1e-3, INFINITY));
  command
      .add_option("--fov", options.fov_deg,
                  "The photo's horizontal field of view (from EXIF, or 60 on the long side)")
      ->type_name("DEG")
      ->check(between(0.1, 170));
  add_choice<InputProjection>(command, "--projection", options.projection,
                              {{"perspective", InputProjection::perspective},
                               {"equirect", InputProjection::equirect},
                               {"vr180", InputProjection::vr180}},
                              "A photo, a 360 panorama or its front half (from its tags)");
  add_choice<EyeLayout>(command, "--input-stereo", options.input_stereo,
                        {{"over-under", EyeLayout::over_under}, {"side-by-side", EyeLayout::side_by_side}},
                        "The panorama holds two eyes, the left first");

  command.option_defaults()->group(earlier_group);
}

}  // namespace oriel::cli
