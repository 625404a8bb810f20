#pragma once

#include <functional>

#include "pipeline/source_options.hpp"

namespace oriel {

enum class DepthOrigin : std::uint8_t { file, embedded, estimated };

/// Where a photo's depth will come from, and the colour that goes with it.
struct DepthChoice {
  Picture picture;
  DepthOrigin origin = DepthOrigin::estimated;
  std::string description;  ///< For the user.
  std::optional<Path> file;
  /// Whether the options on how depth is stored apply. Phones and models state that themselves.
  bool takes_format_options = false;
  std::function<Result<DepthMap>(const Monitor&)> read;
};

/// Takes what the options ask for, or else a neighbouring file, depth inside the photo, or an estimate, in
/// that order. Decodes nothing and runs no model.
[[nodiscard]] Result<DepthChoice> choose_depth(const Path& photo, const SourceOptions& options,
                                               const Monitor& monitor);

}  // namespace oriel
