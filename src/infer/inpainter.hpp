#pragma once

#include "infer/network_store.hpp"
#include "infer/session.hpp"
#include "oriel/image.hpp"

namespace oriel {

/// Paints over holes with LaMa (Suvorov et al., "Resolution-robust Large Mask Inpainting", 2022).
class Inpainter {
 public:
  static constexpr Size size{.width = 512, .height = 512};

  /// `model` is "lama", or anything else that find_network takes.
  [[nodiscard]] static Result<Inpainter> open(std::string_view model, const NetworkStore& store,
                                              const Monitor& monitor);

  /// Both images are of `size`. Pixels where `hole` is zero come back as they are; the others are made up,
  /// and what they held has no effect. May be called from several threads.
  [[nodiscard]] Result<Image<Rgba8>> inpaint(ImageView<const Rgba8> picture,
                                             ImageView<const std::uint8_t> hole) const;

 private:
  explicit Inpainter(Session session) : session_(std::move(session)) {}

  Session session_;
};

}  // namespace oriel
