#include "source/photo/layers.hpp"

#include <future>
#include <utility>

#include "engine/context.hpp"

namespace oriel {
namespace {

Result<LayeredImage> prepare_for(const ColourSource& colours, ImageView<const float> inverse_depth,
                                 const Coverage& coverage, const LayerOptions& wanted, const Context& context,
                                 const Monitor& monitor) {
  PrepareOptions options{.shift_px_m = coverage.shift_px_m,
                         .margins = coverage.margins,
                         .layer_limit = wanted.render.method == Method::layers ? max_layers : 1,
                         .snaps = wanted.render.method == Method::splat,
                         .fill = fill_of(wanted)};
  ORIEL_CHECK(check_preparable(coverage.crop.size(), options));
  if (options.fill == Fill::learned) {
    ORIEL_TRY(options.inpaint, colours.open_inpaint(context, monitor));
  }
  ORIEL_TRY(const Image<Rgba8> colour, colours.read(coverage.scaled, coverage.crop));
  const Image<std::uint8_t> people =
      options.layer_limit > 1 && colours.read_people ? colours.read_people() : Image<std::uint8_t>();
  PhotoPart photo = covered_photo(colour, inverse_depth, coverage);
  photo.people = people;
  if (colours.open_other_eye) {
    ORIEL_TRY(photo.seen_elsewhere, colours.open_other_eye(coverage, inverse_depth));
  }
  return prepare(photo, options, monitor);
}

}  // namespace

Result<PhotoLayers> make_still_layers(const ColourSource& colours, ImageView<const float> inverse_depth,
                                      const Coverage& coverage, const LayerOptions& options,
                                      const Context& context, const Monitor& monitor) {
  // A driver takes a good part of a second to load, most of it waiting.
  auto opening = std::async(std::launch::async, render_context, context, options.backend);
  ORIEL_TRY(LayeredImage scene, prepare_for(colours, inverse_depth, coverage, options, context, monitor));
  ORIEL_TRY(const RenderContext device, opening.get());
  PhotoLayers layers{.scene = std::make_unique<const LayeredImage>(std::move(scene)),
                     .renderer = std::make_unique<ImageRenderer>(device, options.render)};
  ORIEL_CHECK(layers.renderer->load(*layers.scene));
  return layers;
}

}  // namespace oriel
