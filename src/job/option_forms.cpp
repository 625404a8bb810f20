#include "job/option_forms.hpp"

#include "job/parts.hpp"
#include "track/profile.hpp"
#include "view/layout.hpp"

namespace oriel {

OptionValue aspect_value(std::optional<float>& aspect) {
  const auto parse = [](const std::string& text) -> Result<float> {
    ORIEL_TRY(const auto sides,
              parse_numbers(text.contains(':') ? text : text + ":1", "W:H", {1e-6, 1e6}, false));
    const double ratio = sides[0] / sides[1];
    if (ratio < 0.01 || ratio > 100) return fail(Errc::bad_option, "{} is not between 1:100 and 100:1", text);
    return static_cast<float>(ratio);
  };
  return spelt(aspect, "W:H", parse, [](float ratio) { return formatted("{}:1", ratio); });
}

OptionValue ground_value(LayoutOptions& layout) {
  OptionValue value = colour(layout.ground);
  value.read = [&layout, read = value.read](const std::string& text) {
    layout.contain = true;
    return read(text);
  };
  return value;
}

OptionValue quilt_value(LayoutOptions& layout) {
  std::string form;
  for (const Quilt& quilt : quilt_presets()) form += std::string(quilt.name) + "|";
  const auto read = [&layout, form](const std::string& text) -> Result<> {
    layout.arrangement = Arrangement::quilt;
    const auto preset = std::ranges::find(quilt_presets(), text, &Quilt::name);
    layout.quilt = preset != quilt_presets().end() ? *preset : Quilt();
    if (!layout.quilt.name.empty()) return {};
    const std::string hint =
        "; it counts views, as in 8x6, or names a display: " + form.substr(0, form.size() - 1);
    return numbers(layout.quilt.grid, "COLUMNSxROWS", {1, 32}, hint).read(text);
  };
  const auto text = [&layout]() -> std::string {
    if (layout.arrangement != Arrangement::quilt) return "";
    const Quilt& quilt = layout.quilt;
    return quilt.name.empty() ? formatted("{}x{}", quilt.grid.width, quilt.grid.height)
                              : std::string(quilt.name);
  };
  return {.form = form + "COLUMNSxROWS", .read = read, .text = text};
}

OptionValue gaze_value(GazeOptions& gaze) {
  using enum GazeTarget;
  const OptionValue named = choice(gaze.target, {{"viewer", viewer}, {"mouse", mouse}, {"off", off}});
  const OptionValue place = numbers(gaze.point_m, "X,Y,Z");
  const std::string form = named.form + "|" + place.form;
  const auto read = [=, &gaze](const std::string& text) -> Result<> {
    gaze.target = point;
    if (named.read(text) || place.read(text)) return {};
    return fail(Errc::bad_option, "{} is not of the form {}", text, form);
  };
  return {.form = form, .read = read, .text = [=, &gaze] {
            return gaze.target == point ? place.text() : named.text();
          }};
}

OptionValue eye_marks_value(std::vector<Vec2>& marks) {
  OptionValue value = points_value(marks);
  value.read = [&marks, read = value.read](const std::string& text) -> Result<> {
    constexpr std::size_t most_eyes = 100;
    ORIEL_CHECK(read(text));
    if (marks.size() % GazeOptions::marks_per_eye == 0 &&
        marks.size() <= most_eyes * GazeOptions::marks_per_eye)
      return {};
    return fail(
        Errc::bad_option,
        "has {} points; give four for each of at most {} eyes: its corners and the middle of each lid",
        marks.size(), most_eyes);
  };
  return value;
}

OptionValue turn_value(ModelOptions& model) {
  const auto read = [&model](const std::string& text) -> Result<> {
    constexpr Bounds angles{-360, 360};
    std::vector<double> given(1);
    if (text.contains(',')) {
      ORIEL_TRY(given, parse_numbers(text, "YAW,PITCH[,ROLL]", angles, false));
    } else {
      ORIEL_TRY(given[0], parse_number(text, angles, false));
    }
    given.resize(3);
    model.turn_deg = static_cast<float>(given[0]);
    model.pitch_deg = static_cast<float>(given[1]);
    model.roll_deg = static_cast<float>(given[2]);
    return {};
  };
  const auto text = [&model] {
    return model.pitch_deg == 0 && model.roll_deg == 0
               ? formatted("{}", model.turn_deg)
               : formatted("{},{},{}", model.turn_deg, model.pitch_deg, model.roll_deg);
  };
  return {.form = "YAW[,PITCH[,ROLL]]", .read = read, .text = text};
}

OptionValue ipd_value(std::optional<float>& ipd_mm) {
  const auto parse = [](const std::string& text) -> Result<float> {
    if (text == "auto") return 0;
    return parse_number(text, ipd_bounds_mm, false, " millimetres, or auto");
  };
  return spelt(ipd_mm, "MM|auto", parse, [](float mm) { return mm == 0 ? "auto" : formatted("{}", mm); });
}

OptionValue sound_value(std::optional<Sound>& sound, OptionValue (*part_of)(Sound&)) {
  const auto text = [=](Sound held) { return part_of(held).text(); };
  Sound blank;
  return {
      .form = part_of(blank).form,
      .read = [=, &sound](
                  const std::string& given) { return part_of(sound ? *sound : sound.emplace()).read(given); },
      .text = [=, &sound] { return text(sound.value_or(Sound())); }};
}

OptionValue passes_value(Passes& passes) {
  const auto parse = [](const std::string& text) -> Result<Passes> {
    std::vector<std::string> words;
    ORIEL_CHECK(names(words, "", /*repeats=*/false, {"depth", "matte"}).read(text));
    return Passes{std::ranges::contains(words, "depth"), std::ranges::contains(words, "matte")};
  };
  return spelt(passes, "depth,matte", parse, [](Passes held) {
    return formatted("{}{}{}", held.depth ? "depth" : "", held.depth && held.matte ? "," : "",
                     held.matte ? "matte" : "");
  });
}

OptionValue screen_value(std::optional<Vec2>& screen_m) {
  return numbers(screen_m, "WxH", screen_bounds_m, "; give it in metres, as in 0.53x0.3");
}

OptionValue offset_value(std::optional<Vec3>& offset_m) {
  return numbers(offset_m, "X,Y,Z", offset_bounds_m, "; give it in metres");
}

OptionValue screen_pose_value(std::optional<ScreenPose>& pose) {
  const auto parse = [](const std::string& text) -> Result<ScreenPose> {
    if (text == "table") return ScreenPose{.look = {.pitch_deg = -90}};
    ORIEL_TRY(const std::vector<double> given,
              parse_numbers(text, "X,Y,Z,YAW,PITCH[,ROLL]", {-360, 360}, false,
                            "; give metres and degrees, as in -0.19,0,0.19,-45,0, or the word table"));
    const auto at = [&](std::size_t i) { return i < given.size() ? static_cast<float>(given[i]) : 0; };
    return ScreenPose{.centre_m = {at(0), at(1), at(2)}, .look = {at(3), at(4), at(5)}};
  };
  return spelt(pose, "X,Y,Z,YAW,PITCH[,ROLL]|table", parse, [](const ScreenPose& held) {
    const auto& [centre, look] = held;
    return formatted("{},{},{},{},{},{}", centre.x, centre.y, centre.z, look.yaw_deg, look.pitch_deg,
                     look.roll_deg);
  });
}

}  // namespace oriel
