#include "ui/desktop.hpp"

#include <SDL3/SDL.h>

#include <algorithm>
#include <utility>

#include "core/formatted.hpp"
#include "ui/display_size.hpp"
#include "ui/imgui_adapter.hpp"

namespace oriel::viewer {
namespace {

std::unexpected<Error> window_failure(std::string_view action) {
  return fail(Errc::unavailable, "the window cannot {}: {}", action, SDL_GetError());
}

Rect rect_of(SDL_Rect area) {
  return {.x = area.x, .y = area.y, .width = std::max(area.w, 1), .height = std::max(area.h, 1)};
}

Result<SDL_DisplayID> display_called(const std::string& wanted) {
  if (wanted.empty()) return SDL_GetPrimaryDisplay();
  int count = 0;
  const std::unique_ptr<SDL_DisplayID[], decltype(&SDL_free)> displays(SDL_GetDisplays(&count), SDL_free);
  std::string known;
  for (int i = 0; i < count; ++i) {
    const char* const own = SDL_GetDisplayName(displays[i]);
    const std::string name = own != nullptr ? own : "";
    // A name may go on with the monitor's diagonal, as in: HDMI-1 27".
    const bool is_number = wanted.find_first_not_of("0123456789") == std::string::npos;
    if (is_number ? wanted == std::to_string(i + 1)
                  : lower_case(name + ' ').starts_with(lower_case(wanted) + ' '))
      return displays[i];
    SDL_Rect bounds{};
    SDL_GetDisplayBounds(displays[i], &bounds);
    known += formatted("{}{} ({}, {}x{})", i > 0 ? ", " : "", i + 1, name, bounds.w, bounds.h);
  }
  return fail(Errc::unavailable, "there is no monitor {}; give --monitor one of: {}", wanted, known);
}

Size opening_size(const DesktopOptions& options, SDL_DisplayID display) {
  SDL_Rect usable{.w = 1280, .h = 720};
  SDL_GetDisplayUsableBounds(display, &usable);
  return options.size.value_or(
      fitted(options.shape, {.width = usable.w * 3 / 4, .height = usable.h * 3 / 4}).size());
}

SDL_Window* hidden_window(const std::string& title, Size size, SDL_DisplayID display) {
  const SDL_PropertiesID wishes = SDL_CreateProperties();
  SDL_SetStringProperty(wishes, SDL_PROP_WINDOW_CREATE_TITLE_STRING, title.c_str());
  SDL_SetNumberProperty(wishes, SDL_PROP_WINDOW_CREATE_X_NUMBER, SDL_WINDOWPOS_UNDEFINED_DISPLAY(display));
  SDL_SetNumberProperty(wishes, SDL_PROP_WINDOW_CREATE_Y_NUMBER, SDL_WINDOWPOS_UNDEFINED_DISPLAY(display));
  SDL_SetNumberProperty(wishes, SDL_PROP_WINDOW_CREATE_WIDTH_NUMBER, size.width);
  SDL_SetNumberProperty(wishes, SDL_PROP_WINDOW_CREATE_HEIGHT_NUMBER, size.height);
  SDL_SetNumberProperty(wishes, SDL_PROP_WINDOW_CREATE_FLAGS_NUMBER,
                        SDL_WINDOW_RESIZABLE | SDL_WINDOW_HIGH_PIXEL_DENSITY | SDL_WINDOW_HIDDEN);
  SDL_Window* const window = SDL_CreateWindowWithProperties(wishes);
  SDL_DestroyProperties(wishes);
  return window;
}

Desk desk_of(SDL_Window* window) {
  const SDL_DisplayID display = SDL_GetDisplayForWindow(window);
  SDL_Rect place{};
  SDL_Rect pixels{};
  SDL_GetWindowSize(window, &place.w, &place.h);
  SDL_GetWindowSizeInPixels(window, &pixels.w, &pixels.h);
  SDL_Rect bounds = place;
  SDL_GetDisplayBounds(display, &bounds);
  if (std::string_view(SDL_GetCurrentVideoDriver()) == "wayland") {
    // It never says where a window is, and the middle is the least wrong.
    place.x = bounds.x + (bounds.w - place.w) / 2;
    place.y = bounds.y + (bounds.h - place.h) / 2;
  } else {
    SDL_GetWindowPosition(window, &place.x, &place.y);
  }
  Desk desk{.window = rect_of(place), .display = rect_of(bounds), .pixels = rect_of(pixels).size()};
  void* x11 =
      SDL_GetPointerProperty(SDL_GetWindowProperties(window), SDL_PROP_WINDOW_X11_DISPLAY_POINTER, nullptr);
  if (const auto mm = x11_display_size_mm(x11, desk.display)) desk.reported_m = extent_of(*mm) / 1000.0f;
  if (const SDL_DisplayMode* mode = SDL_GetCurrentDisplayMode(display);
      mode != nullptr && mode->refresh_rate > 0)
    desk.refresh_s = 1 / mode->refresh_rate;
  return desk;
}

}  // namespace

struct Desktop::State {
  struct Library {
    Library() = default;
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
    ~Library() { SDL_Quit(); }
  } library;
  std::unique_ptr<SDL_Window, decltype(&SDL_DestroyWindow)> window{nullptr, SDL_DestroyWindow};
  std::unique_ptr<SDL_Renderer, decltype(&SDL_DestroyRenderer)> renderer{nullptr, SDL_DestroyRenderer};
  std::unique_ptr<SDL_Texture, decltype(&SDL_DestroyTexture)> picture{nullptr, SDL_DestroyTexture};
  std::optional<ImguiAdapter> imgui;
  Rect picture_area;
  bool mirrored = false;
  Desk desk;
  Uint64 last_frame_ns = 0;
  std::optional<SDL_Rect> windowed;  ///< Where it was, while it fills a monitor.

  void place(SDL_Rect area) const {
    SDL_SetWindowSize(window.get(), area.w, area.h);
    SDL_SetWindowPosition(window.get(), area.x, area.y);
  }

  /// Full screen is a request to the window manager, and a kiosk may have none. So the window is first given
  /// the monitor's own bounds.
  void fill(SDL_DisplayID display) {
    SDL_Rect& before = windowed.emplace();
    SDL_GetWindowPosition(window.get(), &before.x, &before.y);
    SDL_GetWindowSize(window.get(), &before.w, &before.h);
    if (SDL_Rect bounds{}; SDL_GetDisplayBounds(display, &bounds)) place(bounds);
    SDL_SetWindowFullscreen(window.get(), true);
  }

  void restore() {
    SDL_SetWindowFullscreen(window.get(), false);
    SDL_SyncWindow(window.get());
    if (windowed) place(*std::exchange(windowed, std::nullopt));
  }

  Result<> compose() {
    SDL_SetRenderDrawColor(renderer.get(), 12, 13, 16, 255);
    if (!picture || picture_area.size() != desk.pixels) SDL_RenderClear(renderer.get());
    const SDL_Rect whole{picture_area.x, picture_area.y, picture_area.width, picture_area.height};
    SDL_FRect area;
    SDL_RectToFRect(&whole, &area);
    if (picture && !SDL_RenderTextureRotated(renderer.get(), picture.get(), nullptr, &area, 0, nullptr,
                                             mirrored ? SDL_FLIP_HORIZONTAL : SDL_FLIP_NONE))
      return window_failure("draw");
    imgui->render();
    return {};
  }
};

Desktop::Desktop(std::unique_ptr<State> state) : state_(std::move(state)) {}
Desktop::Desktop(Desktop&&) noexcept = default;
Desktop& Desktop::operator=(Desktop&&) noexcept = default;
Desktop::~Desktop() = default;

Result<Desktop> Desktop::open(const DesktopOptions& options) {
  // Dear ImGui's library brings in SDL 2's compatibility layer, which sets hints of its own as it loads.
  SDL_ResetHints();
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
#ifdef SDL_PLATFORM_LINUX
  // X11 comes first because it tells where a window is. The list also keeps SDL from drawing to nowhere.
  SDL_SetHint(SDL_HINT_VIDEO_DRIVER, "x11,wayland");
#endif
  SDL_SetAppMetadata("Oriel", nullptr, "oriel");
  auto state = std::make_unique<State>();
  if (!SDL_Init(SDL_INIT_VIDEO))
    return fail(Errc::unavailable,
                "there is no display to open a window on ({}); run this on a desktop, or use `oriel render`",
                SDL_GetError());

  ORIEL_TRY(const SDL_DisplayID display, display_called(options.monitor));
  state->window.reset(hidden_window(options.title, opening_size(options, display), display));
  if (!state->window) return window_failure("open");
  state->renderer.reset(SDL_CreateRenderer(state->window.get(), nullptr));
  if (!state->renderer) return window_failure("draw");
  SDL_SetRenderVSync(state->renderer.get(), 1);
  // Only now, because OpenGL's renderer makes the window anew, in the middle of the monitor.
  if (options.full_screen) state->fill(display);
  SDL_ShowWindow(state->window.get());
  if (options.full_screen) SDL_SyncWindow(state->window.get());
  state->imgui.emplace(state->window.get(), state->renderer.get());
  state->desk = desk_of(state->window.get());
  state->last_frame_ns = SDL_GetTicksNS();
  return Desktop(std::move(state));
}

WindowEvents Desktop::begin_frame() {
  WindowEvents events;
  bool moved = false;
  for (SDL_Event event; SDL_PollEvent(&event);) {
    state_->imgui->take(event);
    events.any = true;
    events.quit = events.quit || event.type == SDL_EVENT_QUIT;
    moved = moved || (event.type >= SDL_EVENT_DISPLAY_FIRST && event.type <= SDL_EVENT_WINDOW_LAST);
    // Of a photo and its depth map, dropped together, the photo has the shorter name.
    if (event.type == SDL_EVENT_DROP_FILE) {
      const std::string_view name = event.drop.data;
      const Path file = std::u8string(name.begin(), name.end());
      if (!events.dropped || name.size() < utf8(*events.dropped).size()) events.dropped = file;
    }
  }
  if (moved) state_->desk = desk_of(state_->window.get());
  const Uint64 now_ns = SDL_GetTicksNS();
  events.elapsed_s = 1e-9 * static_cast<double>(now_ns - std::exchange(state_->last_frame_ns, now_ns));
  state_->imgui->begin_frame(state_->desk.pixels, events.elapsed_s);
  return events;
}

Result<> Desktop::present() {
  ORIEL_CHECK(state_->compose());
  // It fails for a frame or two while a display changes mode, and the next one mends that.
  SDL_RenderPresent(state_->renderer.get());
  return {};
}

Result<Image<Rgba8>> Desktop::capture() {
  ORIEL_CHECK(state_->compose());
  const std::unique_ptr<SDL_Surface, decltype(&SDL_DestroySurface)> shown(
      SDL_RenderReadPixels(state_->renderer.get(), nullptr), SDL_DestroySurface);
  if (!shown) return window_failure("be read");
  Image<Rgba8> picture({.width = shown->w, .height = shown->h});
  if (!SDL_ConvertPixels(shown->w, shown->h, shown->format, shown->pixels, shown->pitch,
                         SDL_PIXELFORMAT_RGBA32, picture.row(0), shown->w * int{sizeof(Rgba8)}))
    return window_failure("be read");
  SDL_RenderPresent(state_->renderer.get());
  return picture;
}

void Desktop::idle(double most_s) {
  state_->imgui->discard();
  SDL_WaitEventTimeout(nullptr, static_cast<Sint32>(1000 * most_s));
}

Result<> Desktop::set_picture(ImageView<const Rgba8> picture, Rect area, bool mirrored) {
  auto& texture = state_->picture;
  if (texture && Size{texture->w, texture->h} != picture.size()) texture.reset();
  if (picture.size().area() == 0) return {};
  if (!texture) {
    texture.reset(SDL_CreateTexture(state_->renderer.get(), SDL_PIXELFORMAT_RGBA32,
                                    SDL_TEXTUREACCESS_STREAMING, picture.width(), picture.height()));
    if (!texture) return window_failure("hold the picture");
    SDL_SetTextureBlendMode(texture.get(), SDL_BLENDMODE_NONE);
  }
  state_->picture_area = area;
  state_->mirrored = mirrored;
  if (!SDL_UpdateTexture(texture.get(), nullptr, picture.row(0),
                         static_cast<int>(picture.stride() * sizeof(Rgba8))))
    return window_failure("take the picture");
  return {};
}

const Desk& Desktop::desk() const { return state_->desk; }

bool Desktop::visible() const {
  return (SDL_GetWindowFlags(state_->window.get()) & (SDL_WINDOW_MINIMIZED | SDL_WINDOW_OCCLUDED)) == 0;
}

bool Desktop::full_screen() const {
  return state_->windowed || (SDL_GetWindowFlags(state_->window.get()) & SDL_WINDOW_FULLSCREEN) != 0;
}

void Desktop::set_full_screen(bool on) {
  if (on != full_screen())
    on ? state_->fill(SDL_GetDisplayForWindow(state_->window.get())) : state_->restore();
}

void Desktop::set_title(const std::string& title) {
  if (title != SDL_GetWindowTitle(state_->window.get()))
    SDL_SetWindowTitle(state_->window.get(), title.c_str());
}

void Desktop::show_pointer(bool on) {
  if (on != SDL_CursorVisible()) on ? SDL_ShowCursor() : SDL_HideCursor();
}

void Desktop::hide() { SDL_HideWindow(state_->window.get()); }

}  // namespace oriel::viewer
