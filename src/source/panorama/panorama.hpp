#pragma once

#include "source/panorama/panorama_layers.hpp"

namespace oriel {

/// As `load_panorama`.
using LoadEye =
    std::function<Result<DrawSphere>(const RgbdPicture&, int eye, const SphereDemand&, const LayerOptions&,
                                     const NetworkStore&, const Context&, const Monitor&)>;

struct PanoramaData {
  RgbdPicture rgbd;
  InverseDepthRange depth;  ///< All that a camera must allow for.
  NetworkStore models;
  LoadEye load_eye = load_panorama;
};

class PanoramaSource final : public Source::Impl {
 public:
  PanoramaSource(SourceInfo described, PanoramaData data)
      : Impl(std::move(described)), panorama(std::move(data)) {}

  Result<> plan(ScenePlan& plan, const Context& context, const Monitor& monitor) const override;
  /// In a window, a stereo panorama shows its left eye's picture.
  [[nodiscard]] Result<std::unique_ptr<Drawable>> prepare(const ScenePlan& plan, const Context& context,
                                                          const Monitor& monitor) const override;
  [[nodiscard]] ImageView<const float> inverse_depth() const override { return panorama.rgbd.inverse_depth; }
  [[nodiscard]] Result<PixelFormat> own_pixels() const override;

  const PanoramaData panorama;
};

/// A still panorama. `files` are as in `SourceInfo`.
[[nodiscard]] Source panorama_source(RgbdPicture rgbd, const NetworkStore& models, std::vector<Path> files);

}  // namespace oriel
