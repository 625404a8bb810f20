#pragma once

#include <memory>

#include "pipeline/panorama_layers.hpp"
#include "pipeline/panorama_options.hpp"
#include "pipeline/photo_stage.hpp"
#include "view/sphere_window.hpp"

namespace oriel {

/// A panorama round the viewer, seen through the glass. Of a stereo one it shows the left eye's picture.
class PanoramaStage final : public Stage {
 public:
  /// Of `options` it takes the viewing distance, the strength and the layers.
  [[nodiscard]] static Result<std::unique_ptr<PanoramaStage>> open(const Source& source,
                                                                   const Audience& audience,
                                                                   const PhotoStageOptions& options,
                                                                   const PanoramaOptions& panorama,
                                                                   Backend backend, const ModelStore& models,
                                                                   const Monitor& monitor = {});

  [[nodiscard]] Result<> draw(const Moment& moment, ImageView<Rgba8> frame) override;
  /// The camera is then inside the panorama too, so it turns as asked but stays within reach of the centre.
  [[nodiscard]] Result<> draw_from_outside(const Moment& moment, const Camera& camera,
                                           ImageView<Rgba8> frame) override;

  /// Only a stage for any eye is prepared in every direction.
  [[nodiscard]] const Look& look() const { return placed_.look; }
  void set_look(const Look& look) { placed_.look = look; }
  /// `widths` of the frame, right and down.
  void drag(vec2 widths) { set_look(dragged(look(), widths, fov_deg_, part_)); }
  void set_emphasis(float emphasis) { placed_.strength = strength_ * emphasis; }

 private:
  SphereInWindow placed_;
  SpherePart part_;
  bool fits_fov_to_frame_ = false;
  float fov_deg_ = default_view_fov_deg;  ///< Of the last frame.
  float strength_ = 1;
  DrawSphere draw_;
};

}  // namespace oriel
