#pragma once

#include <cstdint>
#include <optional>

#include "oriel/monitor.hpp"
#include "view/sphere.hpp"

struct AVFormatContext;
struct AVStream;

namespace oriel {

/// What a video's tags and time stamps say. They are read from all its packets, since headers often guess.
struct VideoSurvey {
  std::int64_t frame_count = 0;
  double duration_s = 0;
  double fps = 30;     ///< Where the rate varies, the usual one.
  bool steady = true;  ///< Whether every frame keeps to `fps`.
  /// Set if the file ends before its own header says: the length that it should have.
  std::optional<double> promised_s;
  bool is_untagged_hdr = false;      ///< It is read as PQ.
  std::optional<SpherePart> sphere;  ///< Set if it is tagged as equirectangular.
  Look pose{};                       ///< Of that sphere's centre, in a level world.
  EyeLayout eyes = EyeLayout::mono;
  bool has_two_views = false;  ///< The eyes are two pictures of one stream, as in Apple's spatial video.
  std::optional<float> baseline_m{};
  std::optional<float> fov_deg{};  ///< Across one eye.
};

/// Reads `file` to its end, or until it is cancelled, and decodes nothing. Private to this module.
[[nodiscard]] VideoSurvey survey_stream(AVFormatContext& file, AVStream& stream, const Monitor& monitor);

}  // namespace oriel
