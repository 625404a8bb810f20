#include "photo/layers.hpp"

#include <future>
#include <utility>

#include "photo/grow_near.hpp"

namespace oriel {
namespace {

Result<LayeredImage> prepare_for(const ColourSource& colours, ImageView<const float> inverse_depth,
                                 const Coverage& coverage, const LayerOptions& wanted,
                                 const Monitor& monitor) {
  PrepareOptions options{.shift_px_m = coverage.shift_px_m,
                         .margins = coverage.margins,
                         .layer_limit = wanted.render.method == Method::layers ? max_layers : 1,
                         .fill = fill_of(wanted)};
  if (options.fill == Fill::learned) {
    ORIEL_TRY(options.inpaint, colours.open_inpaint(monitor));
  }
  ORIEL_TRY(const Image<Rgba8> colour, colours.read(coverage.scaled, coverage.crop));
  return prepare(covered_photo(colour, inverse_depth, coverage), options, monitor);
}

}  // namespace

Result<PhotoLayers> make_still_layers(const ColourSource& colours, ImageView<const float> inverse_depth,
                                      const Coverage& coverage, const LayerOptions& options, Backend backend,
                                      const Monitor& monitor) {
  // A driver takes a good part of a second to load, most of it waiting.
  std::future<Result<Processor>> opening = std::async(std::launch::async, open_processor, backend);
  ORIEL_TRY(LayeredImage scene, prepare_for(colours, inverse_depth, coverage, options, monitor));
  if (options.render.method == Method::splat) scene.nearness = with_near_grown(scene.nearness);
  ORIEL_TRY(const Processor processor, opening.get());
  PhotoLayers layers{.scene = std::make_unique<const LayeredImage>(std::move(scene))};
  ORIEL_TRY(layers.renderer, make_renderer(processor, *layers.scene, options.render));
  return layers;
}

}  // namespace oriel
