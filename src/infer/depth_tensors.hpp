#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>

#include "core/limits.hpp"
#include "core/path.hpp"
#include "infer/picture_tensor.hpp"
#include "oriel/depth.hpp"

// What depth networks take and give, whichever runtime runs them.

namespace oriel {

/// An axis of any length is negative.
using TensorShape = std::vector<std::int64_t>;

inline constexpr int midas_side = 256;
inline constexpr int dpt_side = 384;

/// The last two axes, or nothing if either has no fixed and reasonable length.
[[nodiscard]] inline std::optional<Size> map_size(const TensorShape& shape) {
  if (shape.size() < 2) return std::nullopt;
  const auto [least, most] = std::minmax(shape[shape.size() - 2], shape.back());
  if (least < 1 || most > limits::depth_side_px) return std::nullopt;
  return Size{.width = static_cast<int>(shape.back()), .height = static_cast<int>(shape[shape.size() - 2])};
}

[[nodiscard]] inline bool takes_a_picture(const TensorShape& shape) {
  return shape.size() >= 4 && shape.size() <= 5 &&
         (shape[shape.size() - 3] == 3 || shape[shape.size() - 3] < 0);
}

/// Of a network with this input, which takes a picture.
[[nodiscard]] inline NetworkKind network_kind_of(const TensorShape& shape, std::string_view name,
                                                 const Path& file) {
  if (shape.size() == 5) return NetworkKind::depth_anything_v3;
  if (shape.back() != midas_side && shape.back() != dpt_side) return NetworkKind::depth_anything_v2;
  // MiDaS 2.1 large has DPT's size. A DPT comes from Transformers, which names its input, or is called one.
  const bool is_dpt = lower_case(utf8(file.filename())).contains("dpt") ||
                      (shape.back() == dpt_side && name == "pixel_values");
  return is_dpt ? NetworkKind::dpt : NetworkKind::midas;
}

[[nodiscard]] inline Normalisation normalisation_of(NetworkKind kind) {
  if (kind == NetworkKind::midas) return {};
  if (kind == NetworkKind::dpt) return {.mean = {0.5f, 0.5f, 0.5f}, .deviation = {0.5f, 0.5f, 0.5f}};
  return {.mean = {0.485f, 0.456f, 0.406f}, .deviation = {0.229f, 0.224f, 0.225f}};  // ImageNet's.
}

/// The size that a photo is stretched to for an input of this shape.
[[nodiscard]] inline Size network_input_size(NetworkKind kind, const TensorShape& shape, Size photo) {
  if (const std::optional<Size> fixed = map_size(shape)) return *fixed;
  if (kind == NetworkKind::midas) return {.width = midas_side, .height = midas_side};
  if (kind == NetworkKind::dpt) return {.width = dpt_side, .height = dpt_side};

  // Attention costs the square of the patch count, so a very wide photo gets less than 518 on its short side.
  constexpr int patch = 14;
  const double short_side = std::min(photo.width, photo.height);
  const double long_side = std::max(photo.width, photo.height);
  const double scale = kind == NetworkKind::depth_anything_v3
                           ? 504 / long_side
                           : std::min(518 / short_side, 3 * 518 / long_side);
  const auto in_patches = [&](int side) {
    return patch * std::max(1, static_cast<int>(std::lround(side * scale / patch)));
  };
  return {.width = in_patches(photo.width), .height = in_patches(photo.height)};
}

/// Makes a network's output larger where it is nearer.
inline void make_disparity(NetworkKind kind, std::span<float> output) {
  if (kind != NetworkKind::depth_anything_v3) return;
  for (float& value : output) value = value > 0 ? 1 / value : NAN;
}

}  // namespace oriel
