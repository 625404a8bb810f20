#pragma once

#include <optional>
#include <string>

#include "core/path.hpp"
#include "infer/model_store.hpp"
#include "io/depth/depth_file.hpp"
#include "io/depth/inverse_depth.hpp"

namespace oriel {

/// Which half of a picture holds its depth.
enum class Packing : std::uint8_t { depth_right, depth_below, depth_left, depth_above };

/// `vr180` is equirectangular over the front half of the sphere.
enum class InputProjection : std::uint8_t { perspective, equirect, vr180 };

struct SourceOptions {
  // At most one of these three says where the depth comes from.
  std::optional<Path> depth;
  std::optional<Packing> packing;
  std::optional<std::string> depth_model;

  std::optional<DepthKind> depth_kind;
  DepthEncoding depth_encoding = DepthEncoding::grey;
  DepthRange depth_range;
  std::optional<ModelKind> depth_model_kind;
  ModelStore models = ModelStore::from_environment();
  std::optional<float> fov_deg;
  std::optional<InputProjection> projection;  ///< Default: from the picture's tags.
  std::optional<EyeLayout> input_stereo;
};

}  // namespace oriel
