#pragma once

#include "infer/network_store.hpp"
#include "infer/session.hpp"
#include "oriel/image.hpp"

namespace oriel {

/// Estimates depth from one picture.
class DepthNetwork {
 public:
  /// Without a `kind`, it is told from the model's input and its file's name.
  [[nodiscard]] static Result<DepthNetwork> open(const Path& file, std::optional<NetworkKind> kind);

  /// The size that a photo is stretched to for `estimate`.
  [[nodiscard]] Size input_size(Size photo) const;

  /// Disparity of unknown scale and offset, at the model's own size. Larger is nearer.
  [[nodiscard]] Result<Image<float>> estimate(ImageView<const Rgba8> picture) const;

 private:
  DepthNetwork(Session session, NetworkKind kind) : session_(std::move(session)), kind_(kind) {}

  Session session_;
  NetworkKind kind_;
};

}  // namespace oriel
