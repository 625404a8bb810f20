#pragma once

#include "photo/photo.hpp"
#include "pipeline/source.hpp"

namespace oriel {

/// Empty unless the fill needs a model. The monitor must outlive it.
[[nodiscard]] Result<Inpaint> open_inpaint(Fill fill, const ModelStore& models, const Monitor& monitor);

/// Takes the source's depth, and leaves the rest of it.
[[nodiscard]] Photo take_photo(Source& source, const ModelStore& models);

/// Reads the part of the photo that `coverage` names, prepares it and loads it onto the back end.
[[nodiscard]] Result<PhotoLayers> make_photo_layers(const Source& source, const Coverage& coverage,
                                                    const LayerOptions& options, Backend backend,
                                                    const ModelStore& models, const Monitor& monitor);

[[nodiscard]] PhotoCamera camera_of(const Source& source);

}  // namespace oriel
