#pragma once

#include "engine/source.hpp"
#include "io/gaussians/gaussian_file.hpp"
#include "oriel/depth.hpp"

namespace oriel {

[[nodiscard]] inline std::vector<Path> gaussian_files(const Path& input, const LoadOptions& /*options*/,
                                                      const Context& /*context*/) {
  return {input};
}

/// Gaussians that were made from a photo are filmed as one, and any others stand in a window as a model does.
[[nodiscard]] Result<Source> open_gaussians(const Path& input, const LoadOptions& options,
                                            const Context& context, const Monitor& monitor);

}  // namespace oriel
