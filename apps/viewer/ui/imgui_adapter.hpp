#pragma once

#include <SDL3/SDL.h>

#include "oriel/image.hpp"

namespace oriel::viewer {

/// Owns Dear ImGui's context, feeds it SDL's events and draws its triangles with SDL's renderer.
class ImguiAdapter {
 public:
  /// Both must outlive this.
  ImguiAdapter(SDL_Window* window, SDL_Renderer* renderer);
  ImguiAdapter(const ImguiAdapter&) = delete;
  ImguiAdapter& operator=(const ImguiAdapter&) = delete;
  ImguiAdapter(ImguiAdapter&&) = delete;
  ImguiAdapter& operator=(ImguiAdapter&&) = delete;
  ~ImguiAdapter();

  void take(const SDL_Event& event);

  /// A frame ends with `render` or `discard`.
  void begin_frame(Size pixels, double elapsed_s);
  void render();
  void discard();

 private:
  SDL_Window* window_;
  SDL_Renderer* renderer_;
  float scale_ = 0;
};

}  // namespace oriel::viewer
