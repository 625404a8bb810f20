#pragma once

#include <functional>
#include <memory>

#include "oriel/context.hpp"
#include "oriel/scene_options.hpp"
#include "prepare/prepare.hpp"
#include "render/image_renderer.hpp"

namespace oriel {

struct LayerOptions {
  Fill fill = Fill::patches;
  RenderOptions render;
  Backend backend = Backend::automatic;
  PixelFormat pixels;
};

[[nodiscard]] inline LayerOptions layer_options(const SceneOptions& options, const PixelFormat& pixels = {}) {
  return {
      .fill = options.fill,
      .render = {.method = options.method, .show_holes = options.show_holes || options.fill == Fill::holes},
      .backend = options.backend,
      .pixels = pixels};
}

[[nodiscard]] inline Fill fill_of(const LayerOptions& options) {
  return options.render.show_holes ? Fill::holes : options.fill;
}

/// Where a photo's colours come from, once it is known which are needed.
struct ColourSource {
  /// The part `crop` of the photo after it is filtered down to `scaled`.
  std::function<Result<Image<Rgba8>>(Size scaled, Rect crop)> read;
  /// For Fill::learned. The monitor must outlive what it gives.
  std::function<Result<Inpaint>(const Context&, const Monitor&)> open_inpaint;
  /// The camera's own matte of the people in the whole photo, which may be empty. Unset for bare pixels.
  std::function<Image<std::uint8_t>()> read_people;
  /// Empty unless the photo is one eye of a pair. It is given the depth that is being prepared.
  std::function<Result<SeenElsewhere>(const Coverage&, ImageView<const float> inverse_depth)>
      open_other_eye{};
  /// As `read`, in that format's space, and with alpha if it has that.
  std::function<Result<Image<Rgba16>>(Size scaled, Rect crop, const PixelFormat&)> read_deep;
  /// As `Source::Impl::own_pixels`. Unset for 8 bits of sRGB.
  std::function<Result<PixelFormat>()> own_pixels;
};

/// A prepared photo and what draws it.
struct PhotoLayers {
  std::shared_ptr<const LayeredImage> scene;
  std::unique_ptr<ImageRenderer> renderer;
  /// In place of `renderer`, where the layers only stand for something else.
  std::function<Result<>(const View&, const RenderTarget&)> draw;
  /// The same layers with the subject white and all else black, if the plan wants a matte.
  std::unique_ptr<PhotoLayers> matte;
};

/// Reads the part of the photo that `coverage` names, prepares it and loads it onto the back end.
[[nodiscard]] Result<PhotoLayers> make_still_layers(const ColourSource& colours,
                                                    ImageView<const float> inverse_depth,
                                                    const Coverage& coverage, const LayerOptions& options,
                                                    const Context& context, const Monitor& monitor);

}  // namespace oriel
