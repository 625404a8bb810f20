#pragma once

#include <memory>

#include "infer/depth_network.hpp"
#include "io/depth/false_colour.hpp"
#include "io/video/video_survey.hpp"
#include "prepare/stereo/alignment.hpp"
#include "source/depth/depth_choice.hpp"
#include "view/camera.hpp"

namespace oriel {

/// All that is known of a video and its depth before it is played.
struct RgbdVideo {
  LoadOptions options;
  VideoSurvey survey;
  DepthChoice choice;        ///< Its `read` is empty, and its picture's region is the colour of a frame.
  Picture both_eyes;         ///< The same, but with the right eye of a flat pair.
  bool joins_views = false;  ///< A frame is the stream's two views, side by side.
  int gutter_px = 0;
  std::optional<VideoSurvey> depth_survey;  ///< Of a depth video.
  std::optional<FalseColour> painted;
  bool is_in_unknown_colours = false;

  // These are found by `measure_video`.
  std::optional<Rect> inside;  ///< Of the colour, if it has black bars.
  std::shared_ptr<const DepthNetwork> network;
  EyeAlignment alignment;    ///< If the depth is measured.
  Image<float> first_depth;  ///< In 1/m. If the depth is one map, every frame's.
  InverseDepthRange span;    ///< The depth that a camera must allow for.

  /// Whether each frame's depth is in a file: in a depth video, or packed beside the colour.
  [[nodiscard]] bool stores_depth() const { return depth_survey || options.packing; }
  /// Depth tools often restamp their frames, so two videos of equal count are paired in order.
  [[nodiscard]] bool pairs_by_time() const {
    return depth_survey && depth_survey->frame_count != survey.frame_count;
  }
  /// Fails if the video or its depth was cut short before `time_s`, which may be infinite.
  [[nodiscard]] Result<> check_lasts_to(double time_s) const;
};

/// Reads the time stamps and the first frame, and runs no network.
[[nodiscard]] Result<RgbdVideo> survey_video(const Path& file, const LoadOptions& given,
                                             const Context& context, const Monitor& monitor);

/// Loads any network, and finds the first frame's depth and any black bars.
[[nodiscard]] Result<> measure_video(const std::shared_ptr<RgbdVideo>& video, const Context& context,
                                     const Monitor& monitor);

}  // namespace oriel
