#include "infer/inpainter.hpp"

#include <cmath>

#include "infer/picture_tensor.hpp"

namespace oriel {

Result<Inpainter> Inpainter::open(std::string_view model, const NetworkStore& store, const Monitor& monitor) {
  ORIEL_TRY(const NetworkSpec found, find_network(model));
  ORIEL_TRY(const Path file, store.fetch(found, monitor));
  ORIEL_TRY(Session session, Session::open(file));
  const auto takes = [&](std::string_view name) {
    return std::ranges::contains(session.inputs(), name, &Tensor::name);
  };
  if (!takes("image") || !takes("mask"))
    return session.is_not("an inpainting model, which takes `image` and `mask`");
  return Inpainter(std::move(session));
}

Result<Image<Rgba8>> Inpainter::inpaint(ImageView<const Rgba8> picture,
                                        ImageView<const std::uint8_t> hole) const {
  assert(picture.size() == size && hole.size() == size);
  Image<Rgba8> result(picture);
  std::vector<float> mask(size.area());
  for (int y = 0; y < size.height; ++y)
    for (int x = 0; x < size.width; ++x)
      if (hole(x, y) != 0) {
        mask[y * size.width + x] = 1;
        result(x, y) = {};
      }

  std::array<Tensor, 2> inputs{
      {{.name = "image", .shape = {1, 3, size.height, size.width}, .values = to_planes(result)},
       {.name = "mask", .shape = {1, 1, size.height, size.width}, .values = mask}}};
  ORIEL_TRY(const Tensor output, session_.run(inputs, "output"));
  if (output.shape != inputs[0].shape) return session_.is_not("an inpainting model, which gives a picture");

  // The model takes 0..1 but gives 0..255.
  const auto channel = [&](int c, std::ptrdiff_t index) {
    const float value = output.values[c * size.area() + index];
    return static_cast<std::uint8_t>(std::lround(value > 0 ? std::min(value, 255.0f) : 0));
  };
  for (std::ptrdiff_t i = 0; i < size.area(); ++i)
    if (mask[i] != 0) result[i] = {.r = channel(0, i), .g = channel(1, i), .b = channel(2, i), .a = 255};
  return result;
}

}  // namespace oriel
