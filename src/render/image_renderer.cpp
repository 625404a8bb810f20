#include "render/image_renderer.hpp"

#include <algorithm>

#include "render/gpu/scene_textures.hpp"
#include "render/march/march.hpp"
#include "render/splat/flat_scene.hpp"
#include "render/splat/splat.hpp"
#include "render/warp/warp.hpp"

namespace oriel {

Result<> ImageRenderer::load(const LayeredImage& scene, bool wraps) {
  scene_ = &scene;
  if (!context_.device) return {};
  if (!textures_) textures_ = std::make_shared<gpu::SceneTextures>(context_.device);
  // Without its border, the widest panorama just fits the usual limit on textures.
  Result<> loaded = textures_->load(scene, wraps ? flat_border_px : 0);
  if (loaded || context_.backend == Backend::gpu) return loaded;
  textures_.reset();
  context_.device.reset();
  return {};
}

Result<> ImageRenderer::load(const Panorama& panorama) {
  if (!sphere_) sphere_ = std::make_unique<LayeredImage>();
  ORIEL_CHECK(flatten(panorama, *sphere_));
  part_ = panorama.part;
  return load(*sphere_, part_.wraps());
}

Result<> ImageRenderer::draw(const View& view, const RenderTarget& target) {
  ORIEL_CHECK(check_view(view, scene_->depth));
  const SceneView seen = scene_view(*scene_, view);
  if (options_.method == Method::splat || scene_->tiles.empty())
    return splat(splat_view(*scene_, seen), target);
  if (textures_)
    return draw_on_gpu(
        context_.device, target, band_of(target),
        [&](const RenderTarget& band, Rect area) {
          return march_gpu(*textures_, seen, options_, area.y, band);
        },
        drawn_format(*scene_));
  return draw_on_host(
      target,
      [&](HostPixels frame) {
        options_.method == Method::layers ? march_simd(*scene_, seen, frame)
                                          : warp_simd(*scene_, seen, options_, frame);
      },
      drawn_format(*scene_));
}

Result<> ImageRenderer::draw(const Camera& view, const RenderTarget& target) {
  assert(scene_ == sphere_.get());
  return splat(splat_view(*sphere_, part_, view, target.size()), target);
}

Result<> ImageRenderer::splat(const SplatView& view, const RenderTarget& target) {
  RenderOptions options = options_;
  if (options.method == Method::layers) options.method = Method::splat;
  if (textures_) return splat_gpu(*textures_, view, options, band_of(target), target);
  return draw_on_host(
      target, [&](HostPixels frame) { splat_simd(*scene_, view, options, *context_.host_memory, frame); },
      drawn_format(*scene_));
}

Size ImageRenderer::band_of(const RenderTarget& target) const {
  const int width = target.size().width;
  const int most_px = scene_->deep.empty() ? band_px_ : band_px_ / 2;
  return {.width = width, .height = tile_px * std::max(1, most_px / tile_px / width)};
}

}  // namespace oriel
