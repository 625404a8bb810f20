#include "source/photo/matte_layers.hpp"

#include "core/parallel.hpp"

namespace oriel {
namespace {

/// Whether the subject is most of what is opaque. Alpha then outlines it better than depth can.
bool is_cut_out(const LayeredImage& greys) {
  constexpr double least_share = 0.75;
  double subject = 0;
  double opaque = 0;
  for (const Rgba8 texel : greys.colour.pixels().first(greys.size.area())) {
    subject += texel.a * texel.r;
    opaque += texel.a * 255;
  }
  return subject > least_share * opaque;
}

}  // namespace

Result<std::unique_ptr<PhotoLayers>> matte_layers(const LayeredImage& scene, float zero,
                                                  const PhotoCamera& photo, const SubjectRegion& subject,
                                                  const SceneOptions& options, const Context& context) {
  LayeredImage greys{.size = scene.size,
                     .colour = Image<Rgba8>(scene.colour.size()),
                     .nearness = scene.nearness.clone(),
                     .tiles = scene.tiles.clone(),
                     .lens = scene.lens,
                     .depth = scene.depth,
                     .deep = Image<Rgba16>(scene.colour.size()),
                     .space = ColourSpace::linear,
                     .see_through = scene.see_through};
  parallel_for(scene.colour.height(), [&](int row) {
    for (int x = 0; x < scene.size.width; ++x) {
      const vec2 texel(x, row % scene.size.height);
      const vec2 pixel = same_pixel(scene.lens, photo.lens, texel);
      const float inverse_depth =
          zero + scene.depth.farthest +
          scene.depth.span() * static_cast<float>(scene.nearness(x, row)) / max_nearness;
      const float share = subject.share_at((pixel + 0.5f) / extent_of(photo.size), inverse_depth);
      greys.deep(x, row) = pixel_of<Rgba16>({vec3(share), levels_of(scene.colour(x, row)).a});
      greys.colour(x, row) = narrowed(greys.deep(x, row));
    }
  });
  if (scene.see_through && is_cut_out(greys)) {
    for (Rgba16& texel : greys.deep.pixels()) texel = {65535, 65535, 65535, texel.a};
    greys.colour = narrowed(greys.deep);
  }
  ORIEL_TRY(const RenderContext backend, render_context(context, options.backend));
  auto layers = std::make_unique<PhotoLayers>();
  layers->scene = std::make_unique<const LayeredImage>(std::move(greys));
  layers->renderer = std::make_unique<ImageRenderer>(backend, RenderOptions{.method = options.method});
  ORIEL_CHECK(layers->renderer->load(*layers->scene));
  return layers;
}

}  // namespace oriel
