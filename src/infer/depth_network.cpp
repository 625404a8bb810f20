#include "infer/depth_network.hpp"

#include "infer/depth_tensors.hpp"

namespace oriel {

Result<DepthNetwork> DepthNetwork::open(const Path& file, std::optional<NetworkKind> kind) {
  ORIEL_TRY(Session session, Session::open(file));
  if (session.inputs().size() != 1) return session.is_not("a depth model, which takes one picture");
  const Tensor& input = session.inputs()[0];
  if (!takes_a_picture(input.shape))
    return session.is_not("a depth model, which takes a picture as [batch, 3, height, width]");
  const NetworkKind found = kind.value_or(network_kind_of(input.shape, input.name, file));
  return DepthNetwork(std::move(session), found);
}

Size DepthNetwork::input_size(Size photo) const {
  return network_input_size(kind_, session_.inputs()[0].shape, photo);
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
  make_disparity(kind_, disparity.pixels());
  return disparity;
}

}  // namespace oriel
