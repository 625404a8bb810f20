#include "ui/controls.hpp"

#include <imgui.h>

#include <algorithm>
#include <initializer_list>
#include <utility>

namespace oriel::viewer {
namespace {

constexpr const char* key_help = R"(1 2 3    illusion, camera, world
F        full screen
P        this panel
N        next scene or item
A        red-cyan anaglyph
+ -      depth strength
M        mouse, or tracker
L        light from the face
T        timing
S        screenshot
K        save a keyframe
Shift+K  the same, in a new file
Space    pause the animation
Arrows   move the eye
PgUp/Dn  lean in, out (or wheel)
Home     put the eye back
Q        quit)";

bool struck(ImGuiKey key) { return ImGui::IsKeyPressed(key, /*repeat=*/false); }

float held(ImGuiKey less, ImGuiKey more) {
  return static_cast<float>(int{ImGui::IsKeyDown(more)} - int{ImGui::IsKeyDown(less)});
}

void read_keys(Settings& settings, SceneSwitcher& scenes, bool full_screen, UserActions& actions) {
  const auto toggle = [](ImGuiKey key, bool& flag) { flag = flag != struck(key); };
  if (struck(ImGuiKey_1)) settings.mode = ViewerMode::illusion;
  if (struck(ImGuiKey_2)) settings.mode = ViewerMode::camera;
  if (struck(ImGuiKey_3)) settings.mode = ViewerMode::world;
  if (struck(ImGuiKey_A))
    settings.stereo = settings.stereo == ViewerStereo::anaglyph ? ViewerStereo::off : ViewerStereo::anaglyph;
  if (struck(ImGuiKey_N)) scenes.open_next();
  if (ImGui::IsKeyPressed(ImGuiKey_Equal)) scenes.set_emphasis(scenes.emphasis() + 0.1f);
  if (ImGui::IsKeyPressed(ImGuiKey_Minus)) scenes.set_emphasis(scenes.emphasis() - 0.1f);
  toggle(ImGuiKey_P, settings.show_panel);
  toggle(ImGuiKey_T, settings.show_timing);
  toggle(ImGuiKey_M, settings.by_hand);
  toggle(ImGuiKey_L, settings.follow_light);
  toggle(ImGuiKey_Space, settings.paused);
  // Escape closes one thing at a time, and never the window.
  const bool leave = struck(ImGuiKey_Escape) && !std::exchange(settings.show_panel, false);
  actions.toggle_full_screen = struck(ImGuiKey_F) || struck(ImGuiKey_F11) || (leave && full_screen);
  actions.screenshot = struck(ImGuiKey_S);
  actions.keyframe = struck(ImGuiKey_K);
  actions.new_path = actions.keyframe && ImGui::GetIO().KeyShift;
  actions.quit = struck(ImGuiKey_Q);
  actions.manual.keys = {held(ImGuiKey_LeftArrow, ImGuiKey_RightArrow),
                         held(ImGuiKey_DownArrow, ImGuiKey_UpArrow),
                         held(ImGuiKey_PageUp, ImGuiKey_PageDown)};
  actions.manual.go_home = struck(ImGuiKey_Home);
}

void read_mouse(Settings& settings, const SceneSwitcher& scenes, UserActions& actions) {
  const ImGuiIO& io = ImGui::GetIO();
  const vec2 window_px(io.DisplaySize.x, io.DisplaySize.y);
  const vec2 share = vec2(io.MousePos.x, io.MousePos.y) / window_px;
  const vec2 moved_px(io.MouseDelta.x, io.MouseDelta.y);
  const bool dragging = (settings.mode == ViewerMode::world || scenes.traits().sphere) &&
                        ImGui::IsMouseDown(ImGuiMouseButton_Left);
  if (settings.mode == ViewerMode::world) {
    settings.orbit = turned(settings.orbit, dragging ? moved_px / window_px.y : vec2(0), io.MouseWheel);
  } else {
    actions.manual.wheel = io.MouseWheel;
    if (dragging) actions.drag = moved_px / window_px.x;
  }
  if (!dragging && moved_px != vec2(0)) actions.manual.pointer = share;
  if (settings.mode == ViewerMode::illusion && ImGui::IsMouseClicked(ImGuiMouseButton_Left))
    actions.click = share;
}

/// The names are in the order of the enumeration.
template <class Enum>
void choice_control(const char* label, Enum& value, std::initializer_list<const char*> names) {
  int index = std::to_underlying(value);
  if (ImGui::Combo(label, &index, names.begin(), static_cast<int>(names.size())))
    value = static_cast<Enum>(index);
}

void scene_controls(Settings& settings, SceneSwitcher& scenes) {
  if (ImGui::BeginCombo("Scene", utf8(scenes.shown().filename()).c_str())) {
    for (const Path& choice : scenes.choices()) {
      ImGui::PushID(&choice);
      if (ImGui::Selectable(utf8(choice.filename()).c_str(), choice == scenes.shown())) scenes.open(choice);
      ImGui::PopID();
    }
    ImGui::EndCombo();
  }
  ImGui::TextDisabled("Drop a photo, a video or a model here");
  choice_control("View", settings.mode, {"Illusion", "Camera", "World"});
  if (scenes.traits().mesh) ImGui::Checkbox("Light follows the face", &settings.follow_light);
  if (!scenes.traits().flat && !scenes.traits().sphere) return;
  float emphasis = scenes.emphasis();
  if (ImGui::SliderFloat("Depth", &emphasis, 0, most_emphasis, "%.1f x")) scenes.set_emphasis(emphasis);
  ImGui::TextDisabled("%s", scenes.traits().flat ? "Click the photo to focus" : "Drag to look round");
}

void viewer_controls(Settings& settings, const TrackingReading* reading, UserActions& actions) {
  ImGui::SeparatorText("Viewer");
  if (reading != nullptr) {
    ImGui::TextDisabled("%s", reading->status.c_str());
    ImGui::Checkbox("Steer with the mouse", &settings.by_hand);
    choice_control("Eye", settings.profile.eye, {"Right", "Left", "Centre", "The open one"});
  }
  ipd_control(settings.profile.ipd_mm, reading != nullptr ? reading->ipd_mm : default_ipd_mm);
  actions.save_profile = ImGui::Button("Keep eye and IPD for next time");
}

}  // namespace

UserActions read_controls(Settings& settings, SceneSwitcher& scenes, bool full_screen) {
  UserActions actions;
  if (settings.kiosk) {
    // A visitor may still move the eye with a mouse or a finger, and look round a panorama.
    if (ImGui::IsMousePosValid()) read_mouse(settings, scenes, actions);
    return {.manual = {.pointer = actions.manual.pointer},
            .drag = actions.drag,
            .quit = struck(ImGuiKey_Q) && ImGui::GetIO().KeyCtrl && ImGui::GetIO().KeyShift};
  }
  if (!ImGui::GetIO().WantTextInput) read_keys(settings, scenes, full_screen, actions);
  if (!ImGui::GetIO().WantCaptureMouse && ImGui::IsMousePosValid()) read_mouse(settings, scenes, actions);
  return actions;
}

void ipd_control(std::optional<float>& ipd_mm, float measured_mm) {
  bool measure = !ipd_mm;
  float mm = ipd_mm.value_or(measured_mm);
  ImGui::BeginDisabled(measure);
  ImGui::SliderFloat("IPD", &mm, static_cast<float>(ipd_bounds_mm.least),
                     static_cast<float>(ipd_bounds_mm.most), "%.1f mm", ImGuiSliderFlags_AlwaysClamp);
  ImGui::EndDisabled();
  ImGui::Checkbox("Measure IPD from the irises", &measure);
  ipd_mm = measure ? std::nullopt : std::optional(mm);
}

void draw_panel(Settings& settings, SceneSwitcher& scenes, const TrackingReading* reading,
                UserActions& actions) {
  const float em = ImGui::GetFontSize();
  ImGui::SetNextWindowPos({0.7f * em, 0.7f * em}, ImGuiCond_Appearing);
  ImGui::SetNextWindowSizeConstraints({20 * em, 0},
                                      {20 * em, std::max(ImGui::GetIO().DisplaySize.y - 1.4f * em, em)});
  ImGui::Begin("Settings", &settings.show_panel,
               ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoCollapse);
  ImGui::PushTextWrapPos();
  ImGui::PushItemWidth(13 * em);
  scene_controls(settings, scenes);
  viewer_controls(settings, reading, actions);
  ImGui::SeparatorText("Display");
  choice_control("Stereo", settings.stereo, {"Off", "Red-cyan anaglyph", "Frame-sequential", "Side by side"});
  if (settings.stereo != ViewerStereo::off) ImGui::Checkbox("Swap the eyes", &settings.swap_eyes);
  ImGui::Checkbox("Frame time and latency", &settings.show_timing);
  if (ImGui::CollapsingHeader("Keys")) ImGui::TextUnformatted(key_help);
  ImGui::PopItemWidth();
  ImGui::PopTextWrapPos();
  ImGui::End();
}

}  // namespace oriel::viewer
