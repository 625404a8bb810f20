#pragma once

#include "oriel/photo.hpp"
#include "photo/layers.hpp"

namespace oriel {

struct Photo::Impl {
  Size size;
  float fov_deg = 0;
  Image<float> inverse_depth;
  /// As `make_still_layers`, with the photo's colours.
  std::function<Result<PhotoLayers>(ImageView<const float> inverse_depth, const Coverage&,
                                    const LayerOptions&, Backend, const Monitor&)>
      make_layers;
};

/// Horizontal: that of an ordinary lens, which sees 60 degrees on the long side.
[[nodiscard]] float usual_fov_deg(Size photo);

[[nodiscard]] PhotoCamera camera_of(Size photo, float fov_deg);

/// Checks the caller's map and options, and gives what `Photo::inverse_depth` promises.
[[nodiscard]] Result<Image<float>> inverse_depth_of(ImageView<const float> depth,
                                                    const PhotoOptions& options);

}  // namespace oriel
