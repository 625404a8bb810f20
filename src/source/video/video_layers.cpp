#include "source/video/video_layers.hpp"

#include "io/video/rescaler.hpp"
#include "prepare/snap.hpp"
#include "render/splat/flat_scene.hpp"
#include "source/depth/sphere_placement.hpp"

namespace oriel {
namespace {

/// The splat tears at an edge, so that must lie on the picture's outline. The other methods take depth as it
/// is.
Image<float> depth_for(Method method, ImageView<const Rgba8> colour, ImageView<const float> inverse_depth) {
  if (method == Method::shift || method == Method::search) return Image<float>(inverse_depth);
  return snapped_depth(colour, inverse_depth, {.width = colour.width(), .height = colour.height()});
}

/// A part of a player's frame at another size. It lasts until the next is asked for.
class ScaledFrame {
 public:
  [[nodiscard]] Result<> take(const VideoPlayer& player, Rect area, Size size) {
    ORIEL_TRY(colour, rescale_(player.colour().crop(area), size));
    deep = player.deep_colour();
    if (deep.empty()) return {};
    ORIEL_TRY(deep.pixels, rescale_deep_(deep.pixels.crop(area), size));
    return {};
  }

  ImageView<const Rgba8> colour;
  DeepView deep;

 private:
  Rescaler rescale_;
  Rescaler rescale_deep_;
};

}  // namespace

Result<PhotoLayers> make_video_layers(VideoPlayer& player, float zero, const Coverage& coverage,
                                      const LayerOptions& options, const Context& context) {
  ORIEL_TRY(const RenderContext backend, render_context(context, options.backend));
  auto scene = std::make_unique<LayeredImage>();
  auto renderer = std::make_unique<ImageRenderer>(backend, options.render);
  const auto show = [&player, &flat = *scene, &splat = *renderer, coverage, zero,
                     method = options.render.method, frame = std::make_shared<ScaledFrame>()]() -> Result<> {
    const Size size = player.colour().size();
    ORIEL_CHECK(frame->take(player, {.width = size.width, .height = size.height}, coverage.scaled));
    ORIEL_CHECK(flatten(frame->colour, depth_for(method, frame->colour, player.inverse_depth()), coverage,
                        flat, frame->deep));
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
  const auto show = [&player, renderer, picture, eye, method = options.render.method,
                     size = sphere_size(eye_of(picture, eye), px_per_rad),
                     frame = std::make_shared<ScaledFrame>()]() -> Result<> {
    ORIEL_CHECK(frame->take(player, eye_area(player.colour().size(), picture, eye), size));
    Panorama panorama = panorama_of_eye(picture, eye, frame->colour, player.inverse_depth());
    panorama.deep = frame->deep;
    const Image<float> depth = depth_for(method, frame->colour, panorama.inverse_depth);
    panorama.inverse_depth = depth;
    return renderer->load(panorama);
  };
  ORIEL_CHECK(player.follow(show));
  return levelled(renderer, picture.pose);
}

}  // namespace oriel
