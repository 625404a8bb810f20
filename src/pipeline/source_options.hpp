#pragma once

#include <optional>
#include <string>

#include "core/path.hpp"
#include "infer/model_store.hpp"
#include "io/depth/depth_file.hpp"
#include "io/depth/inverse_depth.hpp"

namespace oriel {

/// `vr180` is equirectangular over the front half of the sphere.
enum class InputProjection : std::uint8_t { perspective, equirect, vr180 };

struct SourceOptions : LoadOptions {
  std::optional<ModelKind> depth_model_kind;
  ModelStore models = ModelStore::from_environment();
  std::optional<InputProjection> projection;  ///< Default: from the picture's tags.
  std::optional<EyeLayout> input_stereo;
};

}  // namespace oriel
