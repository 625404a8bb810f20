#include "tracking_options.hpp"

#include <algorithm>

#include "number_lists.hpp"
#include "options.hpp"
#include "pipeline/tracking_files.hpp"

namespace oriel::cli {
namespace {

void add_camera_angle(CLI::App& command, TrackingArguments& arguments, const std::string& name,
                      float Webcam::* angle, Bounds bounds, const std::string& help) {
  const auto take = [&arguments, angle](float degrees) {
    arguments.overrides.emplace_back([=](Profile& profile) { profile.camera.*angle = degrees; });
  };
  command.add_option_function<float>(name, take, help)
      ->type_name("DEG")
      ->check(between(bounds.least, bounds.most));
}

void add_tracking_offset(CLI::App& command, TrackingArguments& arguments, const std::string& name,
                         void (*set)(Profile&, vec3), const std::string& help) {
  add_parsed(command, name, "X,Y,Z", help, [&arguments, name, set](const std::string& text) {
    const std::vector v = numbers_in<float>(text, ',', 3, 3);
    if (v.empty()) return false;
    if (std::ranges::any_of(v, [](float metres) { return std::abs(metres) > offset_bounds_m.most; }))
      throw CLI::ValidationError(name, text + " is too far; give it in metres");
    arguments.overrides.emplace_back([=](Profile& profile) { set(profile, {v[0], v[1], v[2]}); });
    return true;
  });
}

void add_ipd_option(CLI::App& command, TrackingArguments& arguments) {
  const auto take = [&arguments](const std::string& text) {
    std::optional<float> ipd_mm;
    if (text != "auto") {
      if (const std::string fault = between(ipd_bounds_mm.least, ipd_bounds_mm.most)(text); !fault.empty())
        throw CLI::ValidationError("--ipd", fault + " millimetres, or auto");
      ipd_mm = std::stof(text);
    }
    arguments.overrides.emplace_back([=](Profile& profile) { profile.ipd_mm = ipd_mm; });
  };
  command.add_option_function<std::string>("--ipd", take, "Between the pupils (64); auto measures it")
      ->type_name("MM|auto");
}

}  // namespace

void add_viewer_eye_options(CLI::App& command, TrackingArguments& arguments) {
  const auto take = [&arguments](const std::string& text) {
    const std::optional<ViewerEye> eye = viewer_eye_called(text);
    if (!eye) throw CLI::ValidationError("--viewer-eye", text + " is not one of right|left|centre|auto");
    arguments.overrides.emplace_back([=](Profile& profile) { profile.eye = *eye; });
  };
  command
      .add_option_function<std::string>("--viewer-eye", take, "Which to draw for (right); auto: the open one")
      ->type_name("right|left|centre|auto");
  add_tracking_offset(
      command, arguments, "--eye-offset",
      [](Profile& profile, vec3 offset_m) { profile.eye_offset_m = offset_m; },
      "Draw for a point this many metres from the eye: right, up and back");
}

void add_camera_tracking_options(CLI::App& command, TrackingArguments& arguments) {
  const std::string earlier_group = command.option_defaults()->get_group();
  command.option_defaults()->group("Tracking");
  command
      .add_option("--profile", arguments.profile_file, "Use this in place of the one that calibrate saved")
      ->type_name("FILE")
      ->check(not_empty);
  add_ipd_option(command, arguments);
  add_camera_angle(command, arguments, "--camera-fov", &Webcam::fov_deg, camera_fov_bounds_deg,
                   "The webcam's horizontal field of view (60)");
  add_tracking_offset(
      command, arguments, "--camera-offset",
      [](Profile& profile, vec3 offset_m) { profile.camera.offset_m = offset_m; },
      "Its place in metres from the screen's centre (just above the screen)");
  add_camera_angle(command, arguments, "--camera-tilt", &Webcam::tilt_deg, camera_angle_bounds_deg,
                   "How far it looks up from straight out of the screen (0)");
  add_camera_angle(command, arguments, "--camera-pan", &Webcam::pan_deg, camera_angle_bounds_deg,
                   "How far it looks to the viewer's right (0)");
  add_camera_angle(command, arguments, "--camera-roll", &Webcam::roll_deg, camera_angle_bounds_deg,
                   "How far it is turned clockwise, as the viewer sees it (0)");
  command.add_option("--opentrack-out", arguments.send_to, "Send the head's position there over UDP")
      ->type_name("[HOST:]PORT")
      ->check(not_empty);
  command.option_defaults()->group(earlier_group);
}

void add_tracking_options(CLI::App& command, TrackingArguments& arguments) {
  const std::string earlier_group = command.option_defaults()->get_group();
  command.option_defaults()->group("Tracking");
  add_viewer_eye_options(command, arguments);
  add_camera_tracking_options(command, arguments);
  command.option_defaults()->group(earlier_group);
}

Result<TrackingOptions> resolve_tracking(const TrackingArguments& arguments) {
  ORIEL_TRY(Profile profile, load_profile(arguments.profile_file));
  for (const auto& change : arguments.overrides) change(profile);
  return TrackingOptions{.input = arguments.input, .send_to = arguments.send_to, .profile = profile};
}

}  // namespace oriel::cli
