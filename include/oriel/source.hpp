#pragma once

#include <memory>
#include <string_view>

#include "oriel/image.hpp"
#include "oriel/visibility.hpp"

namespace oriel {

/// Something to show: a photo, a panorama, a video, a 3D model or Gaussians. It never changes, so copies are
/// cheap and any number of threads may use it.
class ORIEL_API Source {
 public:
  /// "photo", "panorama", "video", "3D model", "scene of Gaussians" or "photo of Gaussians".
  [[nodiscard]] std::string_view kind() const;

  // A model or a scene of Gaussians has none of these three.
  /// Upright.
  [[nodiscard]] Size size() const;
  /// Horizontal.
  [[nodiscard]] float fov_deg() const;
  /// In 1/m, finite and never negative. It has a size of its own, and is stretched over the picture. Of a
  /// video it is the first frame's.
  [[nodiscard]] ImageView<const float> inverse_depth() const;

  // For Oriel's own use.
  class Impl;
  struct Media;
  explicit Source(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}
  Source(Source source, const Media& media) : impl_(std::move(source.impl_)), media_(&media) {}
  [[nodiscard]] const Media* media() const { return media_; }
  [[nodiscard]] const Impl& impl() const { return *impl_; }

 private:
  std::shared_ptr<const Impl> impl_;
  const Media* media_ = nullptr;
};

}  // namespace oriel
