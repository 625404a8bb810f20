#pragma once

#include <memory>

#include "infer/depth_network.hpp"
#include "io/depth/depth_map.hpp"
#include "io/image/picture.hpp"
#include "oriel/context.hpp"

namespace oriel {

/// The model that the options name, or the default.
[[nodiscard]] Result<NetworkSpec> depth_network_of(const LoadOptions& options);

/// Of a network that is a local file: that, and the usual names for weights beside it.
[[nodiscard]] std::vector<Path> local_files_of(const NetworkSpec& model);

/// Fetches it if need be. `input` is for messages.
[[nodiscard]] Result<std::shared_ptr<const DepthNetwork>> open_depth_network(const NetworkSpec& model,
                                                                             const Path& input,
                                                                             const NetworkStore& store,
                                                                             const Context& context,
                                                                             const Monitor& monitor);

/// Runs the model on the photo, unless the cache holds an estimate for the same content and model.
/// Black bars are left out.
[[nodiscard]] Result<DepthMap> estimate_depth(const Picture& photo, const NetworkSpec& model,
                                              const NetworkStore& store, const Context& context,
                                              const Monitor& monitor);

}  // namespace oriel
