#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "pipeline/photo_layers.hpp"
#include "pipeline/portrait.hpp"
#include "pipeline/stage.hpp"
#include "scene/gaze/options.hpp"
#include "view/window_photo.hpp"

namespace oriel {

/// Whatever is left unset is chosen from the photo.
struct PhotoStageOptions {
  float viewing_distance_m = default_viewing_distance_m;
  std::optional<float> strength;  ///< 1 is true scale. Default: what spends the parallax budget.
  std::optional<float> focus_m;   ///< The distance that lies on the glass. Default: the subject's.
  std::optional<vec2> focus_at;   ///< The subject, in shares of the photo from its top left corner.
  std::optional<float> zoom;
  LayerOptions layers;
};

/// What a photo is prepared for.
struct Audience {
  Size frame;
  vec2 screen_m{0};
  /// The only eyes that will be asked for, on `screen_m`; they are drawn exactly. With none, any eye may be
  /// asked for, on any glass, and it is eased to a stop past the parallax budget.
  std::vector<vec3> eyes_m;
  std::optional<vec2> crop_at;  ///< The place in the photo to have in the middle of `screen_m`.
  /// Without `crop_at`, whether the photo slides to keep its subject in view. Default: unless a zoom is
  /// given.
  std::optional<bool> keeps_subject;
};

/// A photo behind the glass, drawn by the march. See view/window_photo.hpp for where it stands.
class PhotoStage final : public Stage {
 public:
  /// Leaves relief in place of the source's inverse depth, which saves a copy of a large map.
  [[nodiscard]] static Result<std::unique_ptr<PhotoStage>> open(Source& source, const Audience& audience,
                                                                const PhotoStageOptions& options,
                                                                Backend backend, const ModelStore& models,
                                                                const Monitor& monitor = {});

  /// Makes the eyes of the people in the photo follow a target. `source` is as `open` left it.
  [[nodiscard]] Result<> follow_with_eyes(const Source& source, const GazeOptions& gaze,
                                          const Monitor& monitor);
  /// Whether it has eyes that follow, for which time must run.
  [[nodiscard]] bool watches() const { return portrait_.has_eyes(); }

  [[nodiscard]] Result<> draw(const Moment& moment, ImageView<Rgba8> frame) override;
  /// With effects, and with a portrait's eyes as they are. `moment_at` is given a `shutter_offset`.
  [[nodiscard]] Result<> expose(const std::function<Moment(float frames)>& moment_at, Effects effects,
                                ImageView<Rgba8> frame);
  /// As `Renderer::render_depth` does.
  [[nodiscard]] Result<> draw_depth(const Moment& moment, ImageView<Rgba8> frame);
  /// As a cloud of points.
  [[nodiscard]] Result<> draw_from_outside(const Moment& moment, const Camera& camera,
                                           ImageView<Rgba8> frame) override;

  [[nodiscard]] const PhotoInWindow& placement() const { return placed_; }
  [[nodiscard]] const LayeredImage& scene() const { return *layers_.scene; }

  /// These need no new preparation, but only a stage for any eye has the margins for them.
  void set_emphasis(float emphasis) { placed_.emphasis = emphasis; }
  void set_focus(float relief) { placed_.focus = relief; }

  /// The relief of what is seen at `share` of the glass, from (0, 0) at the top left to (1, 1).
  [[nodiscard]] Result<float> relief_at(const WindowView& window, vec2 share) const;

 private:
  [[nodiscard]] Result<View> view_of(const Moment& moment, Size frame) const;

  PhotoInWindow placed_;
  bool eased_ = false;
  Image<float> relief_;  ///< Thinned, for picking.
  PhotoLayers layers_;
  Portrait portrait_;
  GazeOptions gaze_;
};

}  // namespace oriel
