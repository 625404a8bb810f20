#pragma once

#include <functional>
#include <optional>

#include "core/path.hpp"
#include "io/video/video_format.hpp"
#include "oriel/monitor.hpp"
#include "oriel/result.hpp"
#include "oriel/video_writer.hpp"
#include "pipeline/job_files.hpp"
#include "pipeline/model_stage.hpp"
#include "pipeline/panorama_options.hpp"
#include "pipeline/photo_stage.hpp"

namespace oriel {

/// A viewer's eye before the glass, from time 0.
struct EyePath {
  std::function<vec3(double time_s)> eye_at;
  double duration_s = 0;
};

struct RenderJob {
  Path input;   ///< A photo, a video, a model or a built-in scene.
  Path output;  ///< The extension picks a still or a video, and the format.
  SourceOptions source;
  PhotoStageOptions photo;  ///< Its viewing distance also places the eye before a model.
  ModelOptions model;       ///< Its gaze, if asked for, also moves the eyes in a photo, in a window.
  PanoramaOptions panorama;

  /// Shows a photo behind the glass, as a model always is. `eye_m` then counts from the screen's centre.
  bool in_window = false;
  std::optional<vec2> screen_m;  ///< Default: a monitor in the frame's shape.
  std::optional<EyePath> path;   ///< In a window, in place of `eye_m` and `motion`.

  std::optional<Size> size;
  std::optional<vec3> eye_m;  ///< Alone, one exact viewpoint; with `motion`, its centre.
  std::optional<Look> look;
  std::optional<Motion> motion;
  float intensity = 1;
  MotionStyle style;
  Keyframes keys;  ///< What they set takes the place of the job's own, and `motion` goes round it.
  Path path_file;  ///< Where `keys` or `path` were read.
  std::optional<vec2> crop_at;  ///< In shares of the photo.
  LayoutOptions layout;         ///< With several views, `size` is that of one.

  std::optional<double> duration_s;  ///< Default: the path's, or about 5.
  std::optional<double> time_s;      ///< Makes a still show this moment of the clip.
  VideoOptions video;                ///< Its size is ignored.
  bool keeps_timing = false;         ///< A video's frames keep their own times, in place of `video.fps`.
  Footage* footage = nullptr;        ///< `run` sets this, for the takes of a video.

  Effects effects;
  Backend backend = Backend::automatic;
  bool debug_layers = false;  ///< Also writes the prepared layers as pictures beside the output.
};

/// Whether the output moves. A .webp does, unless a time is given.
[[nodiscard]] bool is_clip(const RenderJob& job);

/// All that `run` would read and write.
[[nodiscard]] JobFiles files_of(const RenderJob& job);

/// Renders one input to one file, which appears whole or not at all.
[[nodiscard]] Result<> run(const RenderJob& job, const Monitor& monitor);

}  // namespace oriel
