#pragma once

#include <optional>

#include "core/monitor.hpp"
#include "core/path.hpp"
#include "core/result.hpp"
#include "io/video/video_writer.hpp"
#include "pipeline/source.hpp"
#include "prepare/prepare.hpp"
#include "render/renderer.hpp"
#include "view/shot.hpp"

namespace oriel {

struct RenderJob {
  Path input;
  Path output;  ///< The extension picks a still or a video, and the format.
  SourceOptions source;

  std::optional<Size> size;
  std::optional<vec3> eye_m;  ///< Alone, one exact viewpoint; with `motion`, its centre.
  Look look;
  std::optional<float> focus_m;
  std::optional<float> zoom;
  std::optional<Motion> motion;
  float intensity = 1;

  double duration_s = 5;
  std::optional<double> time_s;  ///< Makes a still show this moment of the clip.
  VideoOptions video;            ///< Its size is ignored.

  Fill fill = Fill::patches;
  RenderOptions render;
  Backend backend = Backend::automatic;
  bool debug_layers = false;  ///< Also writes the prepared layers as pictures beside the output.
};

/// Renders one photo to one file, which appears whole or not at all.
[[nodiscard]] Result<> run(const RenderJob& job, const Monitor& monitor);

}  // namespace oriel
