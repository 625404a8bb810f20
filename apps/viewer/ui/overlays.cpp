#include "ui/overlays.hpp"

#include <imgui.h>

#include <algorithm>
#include <array>
#include <glm/geometric.hpp>

#include "core/formatted.hpp"

namespace oriel::viewer {
namespace {

// As in an anaglyph.
constexpr ImU32 left_colour = IM_COL32(255, 70, 70, 255);
constexpr ImU32 right_colour = IM_COL32(40, 230, 255, 255);

ImVec2 point_of(vec2 px) { return {px.x, px.y}; }

/// With a shadow, to be legible on anything.
void draw_label(vec2 corner_px, ImU32 colour, const char* text) {
  ImGui::GetBackgroundDrawList()->AddText(point_of(corner_px + 1.0f), IM_COL32(0, 0, 0, 200), text);
  ImGui::GetBackgroundDrawList()->AddText(point_of(corner_px), colour, text);
}

}  // namespace

void draw_world_lines(const Camera& camera, const RoomState& now, std::optional<vec3> webcam_m) {
  // In the order of `Part`.
  constexpr std::array<ImU32, 4> colours{IM_COL32(170, 176, 188, 255), IM_COL32(255, 255, 255, 255),
                                         IM_COL32(255, 200, 60, 255), IM_COL32(255, 200, 60, 70)};
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  const float unit_px = ImGui::GetFontSize() / 15;
  const auto seen = [&](vec3 point_m) { return frame_point(camera, point_m, now.pixels); };
  for (const Stroke& stroke : world_strokes(now.pane, now.monitor_m, now.viewpoint.eye_m)) {
    const std::optional<vec3> from = seen(stroke.from_m);
    const std::optional<vec3> to = seen(stroke.to_m);
    if (!from || !to) continue;
    list.AddLine(point_of(*from), point_of(*to), colours[std::to_underlying(stroke.part)],
                 (stroke.part == Part::glass ? 2.5f : 2) * unit_px);
  }

  const auto mark = [&](vec3 point_m, float radius, ImU32 colour, const char* name) {
    const std::optional<vec3> at = seen(point_m);
    if (!at) return;
    list.AddCircleFilled(point_of(*at), radius * unit_px, colour);
    draw_label(vec2(*at) + vec2(-ImGui::CalcTextSize(name).x / 2, -28 * unit_px), colour, name);
  };
  if (webcam_m) mark(*webcam_m - now.pane.centre_m, 4, colours[0], "webcam");
  mark(now.viewpoint.eye_m, 7, colours[std::to_underlying(Part::frustum)], "eye");
  mark(now.viewpoint.left_m, 4, left_colour, "");
  mark(now.viewpoint.right_m, 4, right_colour, "");
}

void draw_eye_marks(const CameraPicture& picture, Rect area) {
  if (!picture.found) return;
  const auto shown = [&](vec2 px) {
    const vec2 share = (px + 0.5f) / extent_of(picture.pixels.size());
    return vec2(area.x, area.y) + vec2(1 - share.x, share.y) * extent_of(area.size());
  };
  const float radius_px =
      std::max(5.0f, 0.2f * glm::distance(shown(picture.left_px), shown(picture.right_px)));
  const auto ring = [&](vec2 px, ImU32 colour, const char* name) {
    ImGui::GetBackgroundDrawList()->AddCircle(point_of(shown(px)), radius_px, colour, 0,
                                              ImGui::GetFontSize() / 6);
    draw_label(
        shown(px) - vec2(ImGui::CalcTextSize(name).x / 2, 1.6f * radius_px + 1.2f * ImGui::GetFontSize()),
        colour, name);
  };
  ring(picture.left_px, left_colour, "L");
  ring(picture.right_px, right_colour, "R");
}

void draw_caption(const char* name, vec2 anchor, std::span<const Notices::Line> lines) {
  if (lines.empty()) return;
  const float margin_px = 0.7f * ImGui::GetFontSize();
  const vec2 room_px = vec2(ImGui::GetIO().DisplaySize.x, ImGui::GetIO().DisplaySize.y) - 2 * margin_px;
  ImGui::SetNextWindowPos(point_of(margin_px + anchor * room_px), ImGuiCond_Always, point_of(anchor));
  ImGui::Begin(name, nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_AlwaysAutoResize |
                   ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::PushTextWrapPos(std::max(room_px.x - margin_px, 4 * margin_px));
  for (const Notices::Line& line : lines) {
    ImGui::TextColored(line.is_warning ? ImVec4(1, 0.78f, 0.35f, 1) : ImVec4(1, 1, 1, 1), "%s",
                       line.text.c_str());
  }
  ImGui::PopTextWrapPos();
  ImGui::End();
}

void draw_caption(const char* name, vec2 anchor, const std::string& text) {
  if (!text.empty()) draw_caption(name, anchor, std::array{Notices::Line{.text = text}});
}

std::string describe(const TrackingReading& reading) {
  if (!reading.pose.found) return reading.status;
  const vec3 cm = 100.0f * reading.pose.centre_m();
  return formatted("{}\neyes at {:+5.1f}, {:+5.1f}, {:5.1f} cm, {:.0f} mm apart", reading.status, cm.x, cm.y,
                   cm.z, reading.ipd_mm);
}

}  // namespace oriel::viewer
