#include "track/profile.hpp"

#include <toml++/toml.h>
#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include "core/formatted.hpp"
#include "core/path.hpp"
#include "track/toml_version.hpp"

namespace oriel {
namespace {

constexpr int profile_version = 1;

/// Takes the axis `from` towards the axis `to`.
mat3 turn_between(int from, int to, float angle_deg) {
  mat3 turn(1);
  turn[from][from] = turn[to][to] = std::cos(glm::radians(angle_deg));
  turn[from][to] = std::sin(glm::radians(angle_deg));
  turn[to][from] = -turn[from][to];
  return turn;
}

/// One line of a profile.
struct Setting {
  std::string_view file;
  std::string key;
  const toml::node& value;

  [[nodiscard]] std::unexpected<Error> must_be(std::string_view what) const {
    return fail(Errc::bad_file, "{}, line {}: {} must be {}", file, value.source().begin.line, key, what);
  }

  [[nodiscard]] static bool take(const toml::node& node, Bounds bounds, float& target) {
    const double number = node.is_number() ? node.value_or<double>(NAN) : NAN;
    if (std::isnan(number) || number < bounds.least || number > bounds.most) return false;
    target = static_cast<float>(number);
    return true;
  }

  [[nodiscard]] Result<> read(float& target, Bounds bounds, std::string_view or_else = "") const {
    if (take(value, bounds, target)) return {};
    return must_be(formatted("a number from {:g} to {:g}{}; it is {}", bounds.least, bounds.most, or_else,
                             described(value)));
  }

  template <int Count>
  [[nodiscard]] Result<> read(glm::vec<Count, float>& target, Bounds bounds) const {
    const toml::array* list = value.as_array();
    bool fits = list != nullptr && list->size() == Count;
    for (int i = 0; fits && i < Count; ++i) fits = take((*list)[i], bounds, target[i]);
    if (fits) return {};
    return must_be(
        formatted("{} numbers of metres in square brackets, with no quotes, each from {:g} to {:g}", Count,
                  bounds.least, bounds.most));
  }

  [[nodiscard]] std::string word() const { return lower_case(value.value_or(std::string())); }
};

Result<> apply_setting(const Setting& setting, Profile& profile) {
  const std::string& key = setting.key;
  if (key == "screen.size_m") return setting.read(profile.screen_m.emplace(), screen_bounds_m);
  if (key == "camera.offset_m") return setting.read(profile.camera.offset_m.emplace(), offset_bounds_m);
  if (key == "camera.fov_deg") return setting.read(profile.camera.fov_deg, camera_fov_bounds_deg);
  if (key == "camera.tilt_deg") return setting.read(profile.camera.tilt_deg, camera_angle_bounds_deg);
  if (key == "camera.pan_deg") return setting.read(profile.camera.pan_deg, camera_angle_bounds_deg);
  if (key == "camera.roll_deg") return setting.read(profile.camera.roll_deg, camera_angle_bounds_deg);
  if (key == "viewer.eye_offset_m") return setting.read(profile.eye_offset_m, offset_bounds_m);
  if (key == "viewer.distance_m") return setting.read(profile.viewing_distance_m, viewing_distance_bounds_m);
  if (key == "viewer.ipd_mm") {
    profile.ipd_mm.reset();
    if (setting.word() == "auto") return {};
    return setting.read(profile.ipd_mm.emplace(), ipd_bounds_mm, R"(, or "auto")");
  }
  if (key == "viewer.eye") {
    const std::optional<ViewerEye> eye = viewer_eye_called(setting.word());
    if (!eye) return setting.must_be(R"("right", "left", "centre" or "auto")");
    profile.eye = *eye;
    return {};
  }
  return fail(Errc::bad_file, "{}, line {}: {} is not a setting; docs/tracking.md lists them", setting.file,
              setting.value.source().begin.line, key);
}

}  // namespace

std::optional<ViewerEye> viewer_eye_called(std::string_view name) {
  for (const auto& [word, eye] : viewer_eye_names)
    if (word == (name == "center" ? "centre" : name)) return eye;
  return std::nullopt;
}

vec3 camera_position_m(const Profile& profile) {
  constexpr float usual_height_m = 0.24f;  // Between a laptop's screen and a desk's.
  constexpr float bezel_m = 0.01f;
  const float height_m = profile.screen_m ? profile.screen_m->y : usual_height_m;
  return profile.camera.offset_m.value_or(vec3(0, height_m / 2 + bezel_m, 0));
}

mat3 screen_from_camera(const Webcam& camera) {
  return turn_between(2, 0, camera.pan_deg) * turn_between(2, 1, camera.tilt_deg) *
         turn_between(1, 0, camera.roll_deg);
}

Webcam calibrated_camera(const Profile& profile, vec3 seen_m, vec3 true_m) {
  Webcam camera = profile.camera;
  const auto unpanned = [&](vec3 point_m) {
    return turn_between(2, 0, -camera.pan_deg) * (point_m - camera_position_m(profile));
  };
  const vec3 seen = turn_between(2, 1, -camera.tilt_deg) * unpanned(seen_m);
  const vec3 wanted = unpanned({seen_m.x, true_m.y, true_m.z});

  // The focal length scales distances along the camera's axis, and leaves those across it alone.
  const float along_m =
      std::sqrt(std::max(wanted.y * wanted.y + wanted.z * wanted.z - seen.y * seen.y, 1e-4f));
  const float half_width = std::tan(glm::radians(camera.fov_deg / 2)) * seen.z / along_m;
  camera.fov_deg = static_cast<float>(std::clamp<double>(
      2 * glm::degrees(std::atan(half_width)), camera_fov_bounds_deg.least, camera_fov_bounds_deg.most));
  camera.tilt_deg = glm::degrees(std::atan2(wanted.y, wanted.z) - std::atan2(seen.y, along_m));
  return camera;
}

Result<Profile> parse_profile(std::string_view toml, std::string_view name) try {
  const toml::table table = toml::parse(toml);
  ORIEL_CHECK(check_toml_version(table.get("version"), profile_version, name,
                                 "update Oriel, or run `oriel calibrate` again"));

  Profile profile;
  for (const auto& [section, node] : table) {
    if (section == "version") continue;
    if (!node.is_table()) {
      const bool is_section = section == "screen" || section == "camera" || section == "viewer";
      return Setting{name, std::string(section), node}.must_be(
          is_section ? formatted("a section, begun by a line [{}]; it is {}", section.str(), described(node))
                     : "under [screen], [camera] or [viewer]");
    }
    for (const auto& [key, value] : *node.as_table())
      ORIEL_CHECK(apply_setting({name, formatted("{}.{}", section.str(), key.str()), value}, profile));
  }
  return profile;
} catch (const toml::parse_error& error) {
  return fail(Errc::bad_file,
              "{}, line {}: is not TOML in UTF-8 ({}); mend it, or run `oriel calibrate` again", name,
              error.source().begin.line, error.description());
}

std::string format_profile(const Profile& profile) {
  const auto triple = [](vec3 v) { return formatted("[{}, {}, {}]", v.x, v.y, v.z); };
  const Webcam& camera = profile.camera;
  std::string text = formatted("version = {}\n\n[screen]\n", profile_version);
  if (profile.screen_m) text += formatted("size_m = [{}, {}]\n", profile.screen_m->x, profile.screen_m->y);
  text += "\n[camera]\n";
  if (camera.offset_m)
    text +=
        formatted("offset_m = {}  # From the screen's centre: right, up, out\n", triple(*camera.offset_m));
  text += formatted("fov_deg = {}\ntilt_deg = {}  # Upwards\npan_deg = {}\nroll_deg = {}\n", camera.fov_deg,
                    camera.tilt_deg, camera.pan_deg, camera.roll_deg);
  const auto* eye =
      std::ranges::find(viewer_eye_names, profile.eye, [](const auto& name) { return name.second; });
  return text + formatted("\n[viewer]\nipd_mm = {}\neye = \"{}\"\neye_offset_m = {}\ndistance_m = {}\n",
                          profile.ipd_mm ? formatted("{}", *profile.ipd_mm) : R"("auto")", eye->first,
                          triple(profile.eye_offset_m), profile.viewing_distance_m);
}

}  // namespace oriel
