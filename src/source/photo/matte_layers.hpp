#pragma once

#include "engine/source.hpp"
#include "prepare/subject_region.hpp"
#include "source/photo/layers.hpp"

namespace oriel {

/// Layers of the same shape as `scene`, in which the subject is white and all else black. `zero` is as in
/// `DepthScale`.
[[nodiscard]] Result<std::unique_ptr<PhotoLayers>> matte_layers(const LayeredImage& scene, float zero,
                                                                const PhotoCamera& photo,
                                                                const SubjectRegion& subject,
                                                                const SceneOptions& options,
                                                                const Context& context);

}  // namespace oriel
