#include "source/photo/layers.hpp"

#include <future>
#include <utility>

#include "engine/context.hpp"
#include "prepare/deepen.hpp"
#include "prepare/settle.hpp"

namespace oriel {
namespace {

bool is_opaque(const DeepView& deep) {
  for (int y = 0; y < deep.pixels.height(); ++y)
    for (const Rgba16& pixel : std::span(deep.pixels.row(y), deep.pixels.width()))
      if (narrowed(pixel).a != 255) return false;
  return true;
}

Result<LayeredImage> prepare_deep(PhotoPart photo, const DeepView& deep, const PrepareOptions& options,
                                  const Monitor& monitor) {
  const Image<float> depth = is_opaque(deep) ? Image<float>() : cut_out_depth(photo);
  if (!depth.empty()) {
    // Without its background the map spans less, and its ripples would count as edges.
    photo.least_span = full_disparity / disparity_scale(photo.inverse_depth, photo.least_span).per_unit;
    photo.inverse_depth = depth;
  }
  ORIEL_TRY(LayeredImage scene, prepare(photo, options, monitor));
  deepen(scene, photo, deep);
  if (!depth.empty()) cut_out(scene, photo, deep);
  return scene;
}

Result<LayeredImage> prepare_for(const ColourSource& colours, ImageView<const float> inverse_depth,
                                 const Coverage& coverage, const LayerOptions& wanted, const Context& context,
                                 const Monitor& monitor) {
  PrepareOptions options{.shift_px_m = coverage.shift_px_m,
                         .margins = coverage.margins,
                         .layer_limit = wanted.render.method == Method::layers ? max_layers : 1,
                         .snaps = wanted.render.method == Method::splat,
                         .deep = is_deep(wanted.pixels) && colours.read_deep,
                         .fill = fill_of(wanted)};
  ORIEL_CHECK(check_preparable(coverage.crop.size(), options));
  if (options.fill == Fill::learned) {
    ORIEL_TRY(options.inpaint, colours.open_inpaint(context, monitor));
  }
  Image<Rgba16> deep;
  if (options.deep) {
    ORIEL_TRY(deep, colours.read_deep(coverage.scaled, coverage.crop, wanted.pixels));
    if (wanted.pixels.alpha) bleed(deep.view());
  }
  if (wanted.pixels.alpha && is_opaque({deep, wanted.pixels.space}))
    monitor.warn(
        "the photo has no transparency for --alpha to keep; `oriel export --layers` cuts out its subject");
  ORIEL_TRY(const Image<Rgba8> colour,
            deep.empty() ? colours.read(coverage.scaled, coverage.crop) : narrowed(deep));
  const Image<std::uint8_t> people =
      options.layer_limit > 1 && colours.read_people ? colours.read_people() : Image<std::uint8_t>();
  PhotoPart photo = covered_photo(colour, inverse_depth, coverage);
  photo.people = people;
  // The other eye is read as sRGB.
  if (colours.open_other_eye && wanted.pixels.space == ColourSpace::srgb) {
    ORIEL_TRY(photo.seen_elsewhere, colours.open_other_eye(coverage, inverse_depth));
  }
  return deep.empty() ? prepare(photo, options, monitor)
                      : prepare_deep(photo, {deep, wanted.pixels.space}, options, monitor);
}

}  // namespace

Result<PhotoLayers> make_still_layers(const ColourSource& colours, ImageView<const float> inverse_depth,
                                      const Coverage& coverage, const LayerOptions& options,
                                      const Context& context, const Monitor& monitor) {
  // A driver takes a good part of a second to load, most of it waiting.
  auto opening = std::async(options.backend == Backend::cpu ? std::launch::deferred : std::launch::async,
                            render_context, context, options.backend);
  ORIEL_TRY(LayeredImage scene, prepare_for(colours, inverse_depth, coverage, options, context, monitor));
  ORIEL_TRY(const RenderContext device, opening.get());
  PhotoLayers layers{.scene = std::make_unique<const LayeredImage>(std::move(scene)),
                     .renderer = std::make_unique<ImageRenderer>(device, options.render)};
  ORIEL_CHECK(layers.renderer->load(*layers.scene));
  return layers;
}

}  // namespace oriel
