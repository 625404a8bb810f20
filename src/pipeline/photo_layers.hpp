#pragma once

#include <functional>
#include <memory>

#include "pipeline/source.hpp"
#include "prepare/prepare.hpp"
#include "render/renderer.hpp"

namespace oriel {

struct LayerOptions {
  Fill fill = Fill::patches;
  RenderOptions render;
};

[[nodiscard]] inline Fill fill_of(const LayerOptions& options) {
  return options.render.show_holes ? Fill::holes : options.fill;
}

/// Empty unless the fill needs a model. The monitor must outlive it.
[[nodiscard]] Result<Inpaint> open_inpaint(Fill fill, const ModelStore& models, const Monitor& monitor);

/// A prepared photo and what draws it.
struct PhotoLayers {
  std::unique_ptr<const LayeredImage> scene;
  std::unique_ptr<Renderer> renderer;
};

/// Reads the part of the photo that `coverage` names, prepares it and loads it onto the back end.
[[nodiscard]] Result<PhotoLayers> make_photo_layers(const Source& source, const Coverage& coverage,
                                                    const LayerOptions& options, Backend backend,
                                                    const ModelStore& models, const Monitor& monitor);

[[nodiscard]] PhotoCamera camera_of(const Source& source);

}  // namespace oriel
