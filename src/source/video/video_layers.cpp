#include "source/video/video_layers.hpp"

#include "io/video/rescaler.hpp"
#include "render/splat/flat_scene.hpp"
#include "source/depth/sphere_placement.hpp"
#include "source/photo/grow_near.hpp"

namespace oriel {

Result<PhotoLayers> make_video_layers(VideoPlayer& player, float zero, const Coverage& coverage,
                                      const LayerOptions& options, const Context& context) {
  ORIEL_TRY(const RenderContext backend, render_context(context, options.backend));
  auto scene = std::make_unique<LayeredImage>();
  auto renderer = std::make_unique<ImageRenderer>(backend, options.render);
  const auto show = [&player, &flat = *scene, &splat = *renderer, coverage, zero,
                     rescale = std::make_shared<Rescaler>()]() -> Result<> {
    ORIEL_TRY(const ImageView<const Rgba8> scaled, (*rescale)(player.colour(), coverage.scaled));
    ORIEL_CHECK(flatten(scaled, player.inverse_depth(), coverage, flat));
    flat.nearness = with_near_grown(flat.nearness);
    flat.depth = {.farthest = flat.depth.farthest - zero, .nearest = flat.depth.nearest - zero};
    return splat.load(flat);
  };
  ORIEL_CHECK(player.follow(show));
  return PhotoLayers{.scene = std::move(scene), .renderer = std::move(renderer)};
}

Result<DrawSphere> load_video_sphere(VideoPlayer& player, const Picture& picture, int eye, float px_per_rad,
                                     const LayerOptions& options, const Context& context) {
  ORIEL_TRY(const RenderContext backend, render_context(context, options.backend));
  const auto renderer = std::make_shared<ImageRenderer>(backend, options.render);
  const auto show = [&player, renderer, picture, eye, size = sphere_size(eye_of(picture, eye), px_per_rad),
                     rescale = std::make_shared<Rescaler>()]() -> Result<> {
    const ImageView<const Rgba8> both = player.colour();
    ORIEL_TRY(const ImageView<const Rgba8> colour,
              (*rescale)(both.crop(eye_area(both.size(), picture.eyes, eye)), size));
    return renderer->load(panorama_of_eye(picture, eye, colour, player.inverse_depth()));
  };
  ORIEL_CHECK(player.follow(show));
  return levelled(renderer, picture.pose);
}

}  // namespace oriel
