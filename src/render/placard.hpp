#pragma once

#include <functional>

#include "render/context.hpp"
#include "render/sample/sample.hpp"

// Blending a flat picture into a view that is already drawn. The host does it, and only where the picture
// shows; from a GPU, that part of the view goes there and back.

namespace oriel {

/// The layers that a view was drawn from. They tell how much of each pixel is nearer than the picture, and in
/// what colour, where the view's depth could only tell whether.
struct LayersInView {
  const LayeredImage* scene;
  SceneView view;
};

struct Placard {
  ImageView<const Rgba8> picture;
  /// The share of the picture, from its top left corner, that a pixel looks at, and the inverse depth there.
  std::function<std::optional<vec3>(vec2 pixel)> seen_at;
  float opacity = 1;
  bool can_be_hidden = true;
};

/// Without `layers`, a placard that can be hidden requires a target with depth.
[[nodiscard]] Result<> draw_placard(const RenderContext& context, const Placard& placard,
                                    const std::optional<LayersInView>& layers, const RenderTarget& target);

}  // namespace oriel
