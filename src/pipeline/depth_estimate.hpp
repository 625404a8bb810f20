#pragma once

#include <memory>

#include "infer/depth_model.hpp"
#include "pipeline/source_options.hpp"

namespace oriel {

/// The model that the options name, or the default.
[[nodiscard]] Result<Model> depth_model_of(const SourceOptions& options);

/// Fetches it if need be. `input` is for messages.
[[nodiscard]] Result<std::shared_ptr<const DepthModel>> open_depth_model(const Model& model,
                                                                         const Path& input,
                                                                         const ModelStore& store,
                                                                         const Monitor& monitor);

/// Runs the model on the photo, unless the cache holds an estimate for the same content and model.
/// Black bars are left out.
[[nodiscard]] Result<DepthMap> estimate_depth(const Picture& photo, const Model& model,
                                              const ModelStore& store, const Monitor& monitor);

}  // namespace oriel
