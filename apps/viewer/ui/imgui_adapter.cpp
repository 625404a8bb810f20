#include "ui/imgui_adapter.hpp"

#include <imgui.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

namespace oriel::viewer {
namespace {

ImGuiKey imgui_key(const SDL_KeyboardEvent& event) {
  // Letters go by what is printed on the key. Digits go by place, since some layouts shift them.
  if (event.key >= SDLK_A && event.key <= SDLK_Z)
    return static_cast<ImGuiKey>(ImGuiKey_A + (event.key - SDLK_A));
  if (event.scancode >= SDL_SCANCODE_1 && event.scancode <= SDL_SCANCODE_9)
    return static_cast<ImGuiKey>(ImGuiKey_1 + (event.scancode - SDL_SCANCODE_1));
  using Pair = std::pair<SDL_Keycode, ImGuiKey>;
  constexpr std::array keys =
      std::to_array<Pair>({{SDLK_LEFT, ImGuiKey_LeftArrow}, {SDLK_RIGHT, ImGuiKey_RightArrow},
                           {SDLK_UP, ImGuiKey_UpArrow},     {SDLK_DOWN, ImGuiKey_DownArrow},
                           {SDLK_PAGEUP, ImGuiKey_PageUp},  {SDLK_PAGEDOWN, ImGuiKey_PageDown},
                           {SDLK_HOME, ImGuiKey_Home},      {SDLK_END, ImGuiKey_End},
                           {SDLK_DELETE, ImGuiKey_Delete},  {SDLK_BACKSPACE, ImGuiKey_Backspace},
                           {SDLK_TAB, ImGuiKey_Tab},        {SDLK_SPACE, ImGuiKey_Space},
                           {SDLK_RETURN, ImGuiKey_Enter},   {SDLK_KP_ENTER, ImGuiKey_Enter},
                           {SDLK_ESCAPE, ImGuiKey_Escape},  {SDLK_F11, ImGuiKey_F11},
                           {SDLK_MINUS, ImGuiKey_Minus},    {SDLK_KP_MINUS, ImGuiKey_Minus},
                           {SDLK_EQUALS, ImGuiKey_Equal},   {SDLK_PLUS, ImGuiKey_Equal},
                           {SDLK_KP_PLUS, ImGuiKey_Equal}});
  const auto found = std::ranges::find(keys, event.key, &Pair::first);
  return found == keys.end() ? ImGuiKey_None : found->second;
}

ImGuiStyle oriel_style(float scale) {
  ImGuiStyle style;
  style.FontSizeBase = 15;
  style.WindowPadding = {12, 10};
  style.FramePadding = {7, 4};
  style.ItemSpacing = {8, 6};
  style.WindowRounding = 6;
  style.FrameRounding = style.GrabRounding = style.PopupRounding = 4;
  style.WindowBorderSize = 0;
  style.Colors[ImGuiCol_WindowBg] = {0.07f, 0.08f, 0.1f, 0.92f};
  style.Colors[ImGuiCol_TextDisabled] = {0.62f, 0.65f, 0.7f, 1};
  // SDL's software renderer does not filter the textures of triangles, which such lines rely on.
  style.AntiAliasedLinesUseTex = false;
  style.ScaleAllSizes(scale);
  style.FontScaleDpi = scale;
  return style;
}

SDL_Texture* sdl_texture(ImTextureID id) {
  return std::bit_cast<SDL_Texture*>(static_cast<std::uintptr_t>(id));
}

void release_atlas(ImTextureData& atlas) {
  SDL_DestroyTexture(sdl_texture(atlas.TexID));
  atlas.SetTexID(ImTextureID_Invalid);
  atlas.SetStatus(ImTextureStatus_Destroyed);
}

/// Glyphs are added as they are first drawn. That is rare, so the whole atlas is sent each time.
void refresh_atlas(SDL_Renderer* renderer, ImTextureData& atlas) {
  if (atlas.Status == ImTextureStatus_WantDestroy) release_atlas(atlas);
  if (atlas.Status == ImTextureStatus_WantCreate) {
    SDL_Texture* texture = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC,
                                             atlas.Width, atlas.Height);
    atlas.SetTexID(std::bit_cast<std::uintptr_t>(texture));
  }
  if (atlas.Status != ImTextureStatus_WantCreate && atlas.Status != ImTextureStatus_WantUpdates) return;
  SDL_UpdateTexture(sdl_texture(atlas.TexID), nullptr, atlas.GetPixels(), atlas.GetPitch());
  atlas.SetStatus(ImTextureStatus_OK);
}

void draw_triangles(SDL_Renderer* renderer, const ImDrawList& list) {
  std::vector<SDL_Vertex> vertices;
  vertices.reserve(list.VtxBuffer.Size);
  for (const ImDrawVert& vertex : list.VtxBuffer) {
    const ImVec4 colour = ImGui::ColorConvertU32ToFloat4(vertex.col);
    vertices.push_back({.position = {vertex.pos.x, vertex.pos.y},
                        .color = {colour.x, colour.y, colour.z, colour.w},
                        .tex_coord = {vertex.uv.x, vertex.uv.y}});
  }
  const std::vector<int> indices(list.IdxBuffer.begin(), list.IdxBuffer.end());
  for (const ImDrawCmd& command : list.CmdBuffer) {
    const ImVec4 box = command.ClipRect;
    const SDL_Rect clip{static_cast<int>(box.x), static_cast<int>(box.y), static_cast<int>(box.z - box.x),
                        static_cast<int>(box.w - box.y)};
    if (command.ElemCount == 0 || SDL_RectEmpty(&clip)) continue;
    SDL_SetRenderClipRect(renderer, &clip);
    SDL_RenderGeometry(renderer, sdl_texture(command.GetTexID()), vertices.data(), list.VtxBuffer.Size,
                       &indices[command.IdxOffset], static_cast<int>(command.ElemCount));
  }
  SDL_SetRenderClipRect(renderer, nullptr);
}

}  // namespace

ImguiAdapter::ImguiAdapter(SDL_Window* window, SDL_Renderer* renderer)
    : window_(window), renderer_(renderer) {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures;
  io.Fonts->AddFontDefaultVector();
}

ImguiAdapter::~ImguiAdapter() {
  for (ImTextureData* atlas : ImGui::GetPlatformIO().Textures) release_atlas(*atlas);
  ImGui::DestroyContext();
}

void ImguiAdapter::take(const SDL_Event& event) {
  ImGuiIO& io = ImGui::GetIO();
  const float density = SDL_GetWindowPixelDensity(window_);
  switch (event.type) {
    case SDL_EVENT_MOUSE_MOTION:
      // Dear ImGui would lose all that the pointer does in the frame in which it turns up.
      if (!ImGui::IsMousePosValid(&io.MousePosPrev))
        io.MousePosPrev = {std::floor(density * event.motion.x), std::floor(density * event.motion.y)};
      io.AddMousePosEvent(density * event.motion.x, density * event.motion.y);
      break;
    case SDL_EVENT_MOUSE_BUTTON_DOWN:
    case SDL_EVENT_MOUSE_BUTTON_UP:
      io.AddMousePosEvent(density * event.button.x, density * event.button.y);
      if (event.button.button == SDL_BUTTON_LEFT)
        io.AddMouseButtonEvent(ImGuiMouseButton_Left, event.button.down);
      break;
    case SDL_EVENT_MOUSE_WHEEL:
      io.AddMouseWheelEvent(0, event.wheel.y);
      break;
    case SDL_EVENT_KEY_DOWN:
    case SDL_EVENT_KEY_UP:
      io.AddKeyEvent(ImGuiMod_Ctrl, (event.key.mod & SDL_KMOD_CTRL) != 0);
      io.AddKeyEvent(ImGuiMod_Shift, (event.key.mod & SDL_KMOD_SHIFT) != 0);
      io.AddKeyEvent(imgui_key(event.key), event.key.down);
      break;
    case SDL_EVENT_TEXT_INPUT:
      io.AddInputCharactersUTF8(event.text.text);
      break;
    default:
      break;
  }
}

void ImguiAdapter::begin_frame(Size pixels, double elapsed_s) {
  const float scale = std::max(1.0f, SDL_GetWindowDisplayScale(window_));
  if (std::exchange(scale_, scale) != scale) ImGui::GetStyle() = oriel_style(scale);
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = {static_cast<float>(pixels.width), static_cast<float>(pixels.height)};
  io.DeltaTime = std::max(static_cast<float>(elapsed_s), 1e-5f);
  // Only while a field is being typed in, or an input method would take the letters that are commands.
  if (io.WantTextInput != SDL_TextInputActive(window_))
    io.WantTextInput ? SDL_StartTextInput(window_) : SDL_StopTextInput(window_);
  ImGui::NewFrame();
}

void ImguiAdapter::render() {
  ImGui::Render();
  const ImDrawData& drawing = *ImGui::GetDrawData();
  for (ImTextureData* atlas : *drawing.Textures) refresh_atlas(renderer_, *atlas);
  for (const ImDrawList* list : drawing.CmdLists) draw_triangles(renderer_, *list);
}

void ImguiAdapter::discard() { ImGui::EndFrame(); }

}  // namespace oriel::viewer
