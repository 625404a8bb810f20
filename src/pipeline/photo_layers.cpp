#include "pipeline/photo_layers.hpp"

#include <future>
#include <utility>

#include "core/reuse.hpp"
#include "infer/inpainter.hpp"
#include "pipeline/footage_layers.hpp"

namespace oriel {
namespace {

Result<LayeredImage> prepare_for(const Source& source, const Coverage& coverage, const LayerOptions& wanted,
                                 const ModelStore& models, const Monitor& monitor) {
  PrepareOptions options{.shift_px_m = coverage.shift_px_m,
                         .margins = coverage.margins,
                         .layer_limit = wanted.render.method == Method::layers ? max_layers : 1,
                         .fill = fill_of(wanted)};
  ORIEL_TRY(options.inpaint, open_inpaint(options.fill, models, monitor));
  ORIEL_TRY(const Image<Rgba8> colour, read_colour(source, coverage.scaled, coverage.crop));
  return prepare(covered_photo(colour, source.inverse_depth, coverage), options, monitor);
}

}  // namespace

Result<Inpaint> open_inpaint(Fill fill, const ModelStore& models, const Monitor& monitor) {
  static_assert(Inpainter::size == Size{inpaint_px, inpaint_px});
  if (fill != Fill::learned) return Inpaint();
  ORIEL_TRY(const auto model,
            reused<Inpainter>("inpainter", [&] { return Inpainter::open("lama", models, monitor); }));
  return [model, &monitor](ImageView<const Rgba8> picture,
                           ImageView<const std::uint8_t> hole) -> Result<Image<Rgba8>> {
    if (monitor.cancelled()) return fail(Errc::cancelled, "stopped while the photo was being prepared");
    return model->inpaint(picture, hole);
  };
}

Result<PhotoLayers> make_photo_layers(const Source& source, const Coverage& coverage,
                                      const LayerOptions& options, Backend backend, const ModelStore& models,
                                      const Monitor& monitor) {
  if (source.footage != nullptr) return make_footage_layers(source, coverage, options.render, backend);
  // A driver takes a good part of a second to load, most of it waiting.
  std::future<Result<Processor>> opening = std::async(std::launch::async, open_processor, backend);
  ORIEL_TRY(LayeredImage scene, prepare_for(source, coverage, options, models, monitor));
  ORIEL_TRY(const Processor processor, opening.get());
  PhotoLayers layers{.scene = std::make_unique<const LayeredImage>(std::move(scene))};
  ORIEL_TRY(layers.renderer, make_renderer(processor, *layers.scene, options.render));
  return layers;
}

PhotoCamera camera_of(const Source& source) {
  return {.size = source.size,
          .lens = centred_lens(source.size, focal_length_px(source.size.width, source.fov_deg))};
}

}  // namespace oriel
