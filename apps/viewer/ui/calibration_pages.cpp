#include "ui/calibration_pages.hpp"

#include <imgui.h>

#include <array>
#include <glm/geometric.hpp>
#include <utility>

#include "core/formatted.hpp"
#include "ui/controls.hpp"
#include "ui/overlays.hpp"

namespace oriel::viewer {
namespace {

constexpr ImU32 guide_colour = IM_COL32(255, 200, 60, 255);
constexpr float inch_m = 0.0254f;

void paragraph(const std::string& text) { ImGui::TextUnformatted(text.c_str()); }

bool pressed(ImGuiKey key, bool repeat = false) {
  return !ImGui::GetIO().WantTextInput && ImGui::IsKeyPressed(key, repeat);
}

/// A length in metres, shown in another unit. Left and right arrows step it too if `by_arrows`.
bool length_control(const char* label, float& metres, float unit_m, float step, Bounds bounds_m,
                    bool by_arrows) {
  float value = metres / unit_m;
  bool changed = ImGui::InputFloat(label, &value, step, 10 * step, step < 0.1f ? "%.2f" : "%.1f");
  for (const auto& [key, sign] : {std::pair{ImGuiKey_LeftArrow, -1.0f}, {ImGuiKey_RightArrow, 1.0f}}) {
    if (!by_arrows || !pressed(key, /*repeat=*/true)) continue;
    value += sign * step * (ImGui::GetIO().KeyShift ? 10.0f : 1.0f);
    changed = true;
  }
  if (!changed || std::isnan(value)) return false;
  metres = static_cast<float>(std::clamp<double>(value * unit_m, bounds_m.least, bounds_m.most));
  return true;
}

/// Of a point on the monitor, in the window.
ImVec2 pixel_at(vec2 point_m, const Desk& desk, vec2 monitor_m) {
  const Pane pane = pane_of(desk, monitor_m);
  const vec2 px =
      (0.5f + (point_m - vec2(pane.centre_m)) / pane.size_m * vec2(1, -1)) * extent_of(desk.pixels);
  return {px.x, px.y};
}

void screen_page(Profile& profile, const Desk& desk) {
  ImGui::SeparatorText("1 of 3: the screen");
  const std::optional<vec2> reported_m = credible_size_m(desk);
  paragraph(reported_m
                ? formatted("The display says that it is {:.1f} by {:.1f} cm. To check that, hold a bank "
                            "card against the yellow one.",
                            100 * reported_m->x, 100 * reported_m->y)
                : "The display does not say how large it is. Hold a bank card against the yellow one.");
  paragraph("The left and right arrow keys make the two match; Shift takes larger steps.");
  float diagonal_m = glm::length(*profile.screen_m);
  if (length_control("Diagonal, inches", diagonal_m, inch_m, 0.05f,
                     {.least = 0.05, .most = screen_bounds_m.most}, true))
    profile.screen_m = size_with_diagonal(desk.display.size(), diagonal_m);
  if (reported_m && *reported_m != *profile.screen_m && ImGui::Button("Take the display's word"))
    profile.screen_m = reported_m;

  const vec2 middle_m = vec2(pane_of(desk, *profile.screen_m).centre_m) - vec2(0, 0.2f * profile.screen_m->y);
  const ImVec2 from = pixel_at(middle_m + bank_card_m * vec2(-0.5f, 0.5f), desk, *profile.screen_m);
  const ImVec2 to = pixel_at(middle_m + bank_card_m * vec2(0.5f, -0.5f), desk, *profile.screen_m);
  ImGui::GetBackgroundDrawList()->AddRectFilled(from, to, guide_colour, 0.037f * (to.x - from.x));
}

void webcam_page(Profile& profile, const Desk& desk) {
  ImGui::SeparatorText("2 of 3: the webcam");
  paragraph("Say which edge the webcam is on. Then, for a closer fit, measure from the cross to its lens.");
  vec3 offset_m = camera_position_m(profile);
  bool changed = false;
  constexpr std::array edges{std::pair{"Top", Edge::top}, std::pair{"Bottom", Edge::bottom},
                             std::pair{"Left", Edge::left}, std::pair{"Right", Edge::right}};
  for (const auto& [name, edge] : edges) {
    if (edge != Edge::top) ImGui::SameLine();
    if (!ImGui::Button(name)) continue;
    offset_m = offset_at(edge, *profile.screen_m);
    changed = true;
  }
  constexpr std::array labels{"cm to your right", "cm up", "cm towards you"};
  for (int axis = 0; axis < 3; ++axis)
    changed = length_control(labels[axis], offset_m[axis], 0.01f, 0.5f, offset_bounds_m, false) || changed;
  if (changed) profile.camera.offset_m = offset_m;
  ImGui::SliderFloat("degrees clockwise", &profile.camera.roll_deg, -180, 180, "%.0f",
                     ImGuiSliderFlags_AlwaysClamp);

  ImGui::GetBackgroundDrawList()->AddLine(pixel_at(vec2(0), desk, *profile.screen_m),
                                          pixel_at(offset_m, desk, *profile.screen_m), guide_colour, 2);
}

void distance_page(Calibration& calibration, const TrackingReading& reading) {
  Profile& profile = calibration.profile;
  ImGui::SeparatorText("3 of 3: the lens");
  paragraph(
      "Sit with your eyes straight out from the cross, and measure how far they are from it. That gives "
      "the webcam's field of view and tilt.");
  length_control("cm from the cross", profile.viewing_distance_m, 0.01f, 0.5f, viewing_distance_bounds_m,
                 true);
  ipd_control(profile.ipd_mm, reading.ipd_mm);
  ImGui::TextDisabled("%s", describe(reading).c_str());
  if (!calibration.average) return;

  calibration.average->add(reading.pose);
  ImGui::ProgressBar(calibration.average->progress(), {-1, 0}, "Hold still");
  const std::optional<vec3> seen_m = calibration.average->place_m();
  if (!seen_m) return;
  profile.camera = calibrated_camera(profile, *seen_m, {0, 0, profile.viewing_distance_m});
  calibration.lens_measured = true;
  calibration.average.reset();
  calibration.page = Page::summary;
}

void summary_page(const Calibration& calibration) {
  const Profile& profile = calibration.profile;
  const vec3 cm = 100.0f * camera_position_m(profile);
  ImGui::SeparatorText("Ready to save");
  paragraph(formatted("Screen  {:.1f} by {:.1f} cm", 100 * profile.screen_m->x, 100 * profile.screen_m->y));
  paragraph(formatted("Webcam  at {:.1f}, {:.1f}, {:.1f} cm", cm.x, cm.y, cm.z));
  paragraph(formatted("Lens    {:.1f} degrees wide, tilted by {:+.1f}{}", profile.camera.fov_deg,
                      profile.camera.tilt_deg, calibration.lens_measured ? "" : " (not measured)"));
}

void page_buttons(Calibration& calibration, bool can_measure) {
  const auto turn = [&](int pages) {
    calibration.page = static_cast<Page>(std::to_underlying(calibration.page) + pages);
    calibration.average.reset();
  };
  const Page page = calibration.page;
  const bool measures = page == Page::distance && can_measure;
  ImGui::Separator();
  if (ImGui::Button(page == Page::screen ? "Leave (Esc)" : "Back (Esc)") || pressed(ImGuiKey_Escape))
    turn(-1);
  ImGui::SameLine();
  if (measures) {
    if (ImGui::Button("Measure (Enter)") || pressed(ImGuiKey_Enter)) calibration.average.emplace();
    ImGui::SameLine();
    if (ImGui::Button("Skip")) turn(1);
  } else if (ImGui::Button(page == Page::summary ? "Save (Enter)" : "Next (Enter)") ||
             pressed(ImGuiKey_Enter)) {
    turn(1);
  }
}

void draw_cross(const Desk& desk, vec2 monitor_m) {
  for (const vec2 arm_m : {vec2(0.008f, 0), vec2(0, 0.008f)})
    ImGui::GetForegroundDrawList()->AddLine(pixel_at(-arm_m, desk, monitor_m),
                                            pixel_at(arm_m, desk, monitor_m), guide_colour, 3);
}

}  // namespace

void draw_page(Calibration& calibration, const Desk& desk, const TrackingReading& reading) {
  Profile& profile = calibration.profile;
  profile.screen_m = monitor_size_m(desk, profile.screen_m);
  const Page page = calibration.page;
  const float em = ImGui::GetFontSize();
  const float width_px = std::min(40 * em, ImGui::GetIO().DisplaySize.x);
  ImGui::SetNextWindowPos({ImGui::GetIO().DisplaySize.x / 2, 2 * em}, ImGuiCond_Always, {0.5f, 0});
  ImGui::SetNextWindowSize({width_px, 0});
  ImGui::Begin("Calibrate", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
  ImGui::PushTextWrapPos();
  ImGui::PushItemWidth(14 * em);
  if (page == Page::screen) screen_page(profile, desk);
  if (page == Page::webcam) webcam_page(profile, desk);
  if (page == Page::distance) distance_page(calibration, reading);
  if (page == Page::summary) summary_page(calibration);
  if (page == Page::webcam || page == Page::distance) draw_cross(desk, *profile.screen_m);
  if (page == calibration.page) page_buttons(calibration, reading.state != TrackingState::absent);
  ImGui::PopItemWidth();
  ImGui::PopTextWrapPos();
  ImGui::End();
}

}  // namespace oriel::viewer
