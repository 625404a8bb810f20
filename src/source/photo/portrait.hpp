#pragma once

#include <vector>

#include "scene/gaze/life.hpp"
#include "source/photo/photo.hpp"
#include "track/portrait_eye.hpp"

namespace oriel {

/// The eyes of the people in a photo, ready to follow a viewer. They are drawn over a finished frame, so the
/// prepared layers never change and any method and back end will do.
class Portrait {
 public:
  /// Those that `options` marks, or else those of every face. They are as sharp as `layers`. With none to
  /// move, this says why and gives a portrait that draws nothing.
  [[nodiscard]] static Result<Portrait> find(const PhotoData& photo, ImageView<const float> relief,
                                             const LayeredImage& layers, const GazeOptions& options,
                                             const Monitor& monitor);

  [[nodiscard]] bool has_eyes() const { return !people_.empty(); }

  /// `frame` shows the photo from `view`. A settled gaze at the viewer's place of rest leaves it as it is.
  [[nodiscard]] Result<> draw(const PhotoInWindow& placed, const FrameState& state, vec3 target_m,
                              const View& view, const RenderTarget& frame);

  // For a player that draws the eyes itself.
  struct Eye {
    PortraitEye parts;
    Image<float> relief;  ///< Over the area of the parts.
  };
  struct Person {
    std::vector<Eye> eyes;
    gaze::Follower follower;
  };
  [[nodiscard]] const std::vector<Person>& people() const { return people_; }
  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] static float relief_near(const Eye& eye, vec2 pixel);

 private:
  static Result<> draw_eye(const Eye& eye, vec2 shift_px, const Rays& rays, const RenderTarget& frame);

  Size size_;  ///< Of the picture that the eyes were taken from.
  std::vector<Person> people_;
};

}  // namespace oriel
