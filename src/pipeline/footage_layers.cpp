#include "pipeline/footage_layers.hpp"

#include <algorithm>
#include <utility>

#include "io/video/rescaler.hpp"
#include "photo/grow_near.hpp"
#include "render/splat/flat_scene.hpp"
#include "render/splat/warper.hpp"

namespace oriel {

Source stand_in_for(Footage& footage) {
  constexpr int side = 128;
  constexpr int rim = 8;
  const auto [farthest, nearest] = footage.span();
  Image<float> plan({.width = side, .height = side});
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const float own = depth_at(footage.inverse_depth(), (vec2(x, y) + 0.5f) / float{side});
      const float extreme = (x + y) % 2 == 0 ? farthest : nearest;
      plan(x, y) =
          std::min({x, y, side - 1 - x, side - 1 - y}) < rim ? extreme : std::clamp(own, farthest, nearest);
    }
  }
  const DepthChoice& choice = footage.depth_choice();
  return {.size = choice.picture.region.size(),
          .fov_deg = footage.fov_deg(),
          .inverse_depth = std::move(plan),
          .picture = choice.picture,
          .depth_file = choice.file,
          .footage = &footage};
}

Result<PhotoLayers> make_footage_layers(const Source& stand_in, const Coverage& coverage,
                                        const RenderOptions& options, Backend backend) {
  Footage& footage = *stand_in.footage;
  ORIEL_TRY(const Processor processor, open_processor(backend));
  auto scene = std::make_unique<LayeredImage>();
  auto renderer = std::make_unique<SplatRenderer>(*scene, processor, options);
  // A window counts depth from the farthest point, and has shifted the stand-in's to suit.
  const float shift = stand_in.inverse_depth(0, 0) - footage.span().farthest;
  const auto show = [&footage, &flat = *scene, &splat = *renderer, coverage, shift,
                     rescale = std::make_shared<Rescaler>()]() -> Result<> {
    ORIEL_TRY(const ImageView<const Rgba8> scaled, (*rescale)(footage.colour(), coverage.scaled));
    ORIEL_CHECK(flatten(scaled, footage.inverse_depth(), coverage, flat));
    flat.nearness = with_near_grown(flat.nearness);
    flat.depth = {.farthest = flat.depth.farthest + shift, .nearest = flat.depth.nearest + shift};
    return splat.load();
  };
  ORIEL_CHECK(footage.follow(show));
  return PhotoLayers{.scene = std::move(scene), .renderer = std::move(renderer)};
}

}  // namespace oriel
