#pragma once

#include "infer/model_store.hpp"
#include "io/depth/depth_map.hpp"
#include "io/image/picture.hpp"

namespace oriel {

/// Runs the model on the photo, unless the cache holds an estimate for the same content and model.
[[nodiscard]] Result<DepthMap> estimate_depth(const Picture& photo, const Model& model,
                                              const ModelStore& store, const Monitor& monitor);

}  // namespace oriel
