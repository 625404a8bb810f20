#include "pipeline/photo_layers.hpp"

#include <utility>

#include "core/reuse.hpp"
#include "infer/inpainter.hpp"
#include "pipeline/footage_layers.hpp"
#include "pipeline/job_files.hpp"
#include "pipeline/subject_finder.hpp"

namespace oriel {
namespace {

ColourSource colours_of(const Source& source, const ModelStore& models) {
  return {.read = [picture = source.picture](Size scaled,
                                             Rect crop) { return read_colour(picture, scaled, crop); },
          .open_inpaint =
              [models](const Monitor& monitor) { return open_inpaint(Fill::learned, models, monitor); }};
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
  return make_still_layers(colours_of(source, models), source.inverse_depth, coverage, options, backend,
                           monitor);
}

Photo take_photo(Source& source, const ModelStore& models) {
  const auto photo =
      std::make_shared<Photo::Impl>(source.size, source.fov_deg, std::move(source.inverse_depth));
  photo->make_layers = std::bind_front(make_still_layers, colours_of(source, models));
  if (source.footage != nullptr)
    photo->make_layers = [footage = source.footage](ImageView<const float> plan, const Coverage& coverage,
                                                    const LayerOptions& options, Backend backend,
                                                    const Monitor&) {
      return make_footage_layers({.inverse_depth = Image<float>(plan), .footage = footage}, coverage,
                                 options.render, backend);
    };
  photo->find_subject = subject_finder(source);
  photo->files = {resolved_path(source.picture.file)};
  if (source.depth_file) photo->files.push_back(resolved_path(*source.depth_file));
  return Photo(photo);
}

PhotoCamera camera_of(const Source& source) { return camera_of(source.size, source.fov_deg); }

}  // namespace oriel
