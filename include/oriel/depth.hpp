#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "oriel/formats.hpp"
#include "oriel/repair.hpp"

namespace oriel {

enum class DepthKind : std::uint8_t {
  disparity,          ///< Linear in 1/distance, so larger is nearer.
  distance,           ///< Larger is farther.
  relative_distance,  ///< Even in distance, from `near_m` at its least to `far_m` at its most.
};

/// How the numbers of a depth map become distances.
struct DepthRange {
  float near_m = 1;           ///< Where the nearest value of a map with no true scale goes.
  float far_m = 10;           ///< And the farthest. May be infinite.
  float metres_per_unit = 1;  ///< For a map of true distances.
  bool invert = false;        ///< Mirrors the values within their own range.
};

enum class DepthEncoding : std::uint8_t {
  grey,        ///< The first channel, or the place on a known scale of false colours.
  unity_rgba,  ///< A fraction in base 255, one digit to a channel.
};

/// Which half of a picture holds its depth.
enum class Packing : std::uint8_t { depth_right, depth_below, depth_left, depth_above };

/// What a family of networks takes and gives. docs/models.md lists the tensors.
enum class NetworkKind : std::uint8_t { depth_anything_v2, depth_anything_v3, dpt, midas, lama };

/// `vr180` is equirectangular over the front half of the sphere.
enum class InputProjection : std::uint8_t { perspective, equirect, vr180 };

/// How the file of a photo, a panorama or a video is read.
struct LoadOptions {
  // At most one of these three says where the depth comes from. With none it comes from NAME_depth beside
  // the photo, or else from inside it, or else from its two eyes, or else from the default model. For two
  // eyes, a model only fills in what they cannot measure.
  std::optional<std::filesystem::path> depth{};
  std::optional<Packing> packing{};
  std::optional<std::string> depth_model{};  ///< A name that `oriel models` lists, or an ONNX file.

  std::optional<DepthKind> depth_kind{};  ///< Default: what the file's format implies.
  DepthEncoding depth_encoding = DepthEncoding::grey;
  DepthRange depth_range{};
  std::optional<float> fov_deg{};  ///< Horizontal. Default: from EXIF, or else 60 on the long side.

  std::optional<InputProjection> projection{};    ///< Default: from the file's tags.
  std::optional<EyeLayout> input_stereo{};        ///< Of a picture that holds two eyes.
  std::optional<NetworkKind> depth_model_kind{};  ///< Default: told from the network's input and its name.
  std::optional<std::filesystem::path> model_folder{};  ///< Default: ORIEL_MODEL_DIR, or the user's cache.
  std::optional<double> until_s{};  ///< No more of a video than this will be shown, so the rest is not read.
  std::optional<float> input_baseline_m{};  ///< Between the eyes of a pair. Default: the file's, or 0.063.

  MaskImage matte{};              ///< The subject's alpha in a photo, which then places its outline.
  std::vector<Repair> repairs{};  ///< Of a photo or a panorama. They come after the matte.
};

}  // namespace oriel
