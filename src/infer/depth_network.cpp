#include "infer/depth_network.hpp"

#include <cmath>

#include "core/limits.hpp"
#include "infer/picture_tensor.hpp"

namespace oriel {
namespace {

constexpr int midas_side = 256;
constexpr int dpt_side = 384;

/// The last two axes, or nothing if either has no fixed and reasonable length.
std::optional<Size> map_size(const std::vector<std::int64_t>& shape) {
  if (shape.size() < 2) return std::nullopt;
  const auto [least, most] = std::minmax(shape[shape.size() - 2], shape.back());
  if (least < 1 || most > limits::depth_side_px) return std::nullopt;
  return Size{.width = static_cast<int>(shape.back()), .height = static_cast<int>(shape[shape.size() - 2])};
}

NetworkKind kind_of(const Tensor& input, const Path& file) {
  if (input.shape.size() == 5) return NetworkKind::depth_anything_v3;
  if (input.shape.back() != midas_side && input.shape.back() != dpt_side)
    return NetworkKind::depth_anything_v2;
  // MiDaS 2.1 large has DPT's size. A DPT comes from Transformers, which names its input, or is called one.
  const bool is_dpt = lower_case(utf8(file.filename())).contains("dpt") ||
                      (input.shape.back() == dpt_side && input.name == "pixel_values");
  return is_dpt ? NetworkKind::dpt : NetworkKind::midas;
}

Normalisation normalisation_of(NetworkKind kind) {
  if (kind == NetworkKind::midas) return {};
  if (kind == NetworkKind::dpt) return {.mean = {0.5f, 0.5f, 0.5f}, .deviation = {0.5f, 0.5f, 0.5f}};
  return {.mean = {0.485f, 0.456f, 0.406f}, .deviation = {0.229f, 0.224f, 0.225f}};  // ImageNet's.
}

}  // namespace

Result<DepthNetwork> DepthNetwork::open(const Path& file, std::optional<NetworkKind> kind) {
  ORIEL_TRY(Session session, Session::open(file));
  if (session.inputs().size() != 1) return session.is_not("a depth model, which takes one picture");
  const std::vector<std::int64_t> shape = session.inputs()[0].shape;
  if (shape.size() < 4 || shape.size() > 5 || (shape[shape.size() - 3] != 3 && shape[shape.size() - 3] >= 0))
    return session.is_not("a depth model, which takes a picture as [batch, 3, height, width]");
  const NetworkKind found = kind.value_or(kind_of(session.inputs()[0], file));
  return DepthNetwork(std::move(session), found);
}

Size DepthNetwork::input_size(Size photo) const {
  if (const std::optional<Size> fixed = map_size(session_.inputs()[0].shape)) return *fixed;
  if (kind_ == NetworkKind::midas) return {.width = midas_side, .height = midas_side};
  if (kind_ == NetworkKind::dpt) return {.width = dpt_side, .height = dpt_side};

  // Attention costs the square of the patch count, so a very wide photo gets less than 518 on its short side.
  constexpr int patch = 14;
  const double short_side = std::min(photo.width, photo.height);
  const double long_side = std::max(photo.width, photo.height);
  const double scale = kind_ == NetworkKind::depth_anything_v3
                           ? 504 / long_side
                           : std::min(518 / short_side, 3 * 518 / long_side);
  const auto in_patches = [&](int side) {
    return patch * std::max(1, static_cast<int>(std::lround(side * scale / patch)));
  };
  return {.width = in_patches(photo.width), .height = in_patches(photo.height)};
}

Result<Image<float>> DepthNetwork::estimate(ImageView<const Rgba8> picture) const {
  Tensor input{.name = session_.inputs()[0].name,
               .shape = {1, 3, picture.height(), picture.width()},
               .values = to_planes(picture, normalisation_of(kind_))};
  if (session_.inputs()[0].shape.size() == 5) input.shape.insert(input.shape.begin(), 1);
  ORIEL_TRY(const Tensor output, session_.run({&input, 1}, "predicted_depth"));

  const std::optional<Size> size = map_size(output.shape);
  if (!size || size->area() != std::ssize(output.values) || size->height == 1)
    return session_.is_not("a depth model, which gives one map");
  Image<float> disparity(ImageView<const float>(output.values.data(), *size));
  if (kind_ == NetworkKind::depth_anything_v3)
    for (float& value : disparity.pixels()) value = value > 0 ? 1 / value : NAN;
  return disparity;
}

}  // namespace oriel
