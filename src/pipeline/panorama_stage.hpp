#pragma once

#include <memory>

#include "pipeline/panorama_input.hpp"
#include "pipeline/panorama_layers.hpp"
#include "pipeline/panorama_options.hpp"
#include "pipeline/photo_stage.hpp"
#include "view/sphere_shot.hpp"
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
  void drag(vec2 widths) { set_look(dragged(look(), widths, last_view_.fov_deg, part_)); }
  /// A factor on the strength.
  [[nodiscard]] float emphasis() const { return emphasis_; }
  void set_emphasis(float emphasis) {
    emphasis_ = emphasis;
    placed_.strength = strength_ * emphasis;
  }
  /// A frame with a longer side than this one's shows no more of the panorama's detail.
  [[nodiscard]] Size sharpest_frame() const { return sharpest_frame_; }
  /// The key with which `oriel render --path` gives the last frame.
  [[nodiscard]] KeyValues last_key() const {
    return key_for(last_view_, last_frame_, first_fov_deg(extent_of(last_frame_), picture_));
  }

 private:
  SphereInWindow placed_;
  Picture picture_;
  SpherePart part_;
  bool fits_fov_to_frame_ = false;
  SphereView last_view_;
  Size last_frame_{.width = 1, .height = 1};
  float strength_ = 1;
  float emphasis_ = 1;
  Size sharpest_frame_;
  DrawSphere draw_;
};

}  // namespace oriel
