#pragma once

#include <memory>
#include <vector>

#include "core/path.hpp"
#include "oriel/monitor.hpp"
#include "pipeline/exhibit.hpp"
#include "pipeline/stage.hpp"
#include "render/renderer.hpp"

namespace oriel {

/// What eyes look at, in the screen's frame. Where there is no mouse, the viewer stands in for it.
[[nodiscard]] vec3 gaze_target_m(const GazeOptions& options, const Moment& moment);

struct ModelStage {
  std::unique_ptr<Stage> stage;
  std::vector<Path> files;  ///< All that it was read from, to be watched for changes. None if built in.
  double loop_s = 0;        ///< The animation repeats after this long; 0 if nothing moves by itself.
  bool watches = false;     ///< It has eyes that follow, blink and wander, for which time must run.
};

/// Reads a model, or makes a built-in scene, and loads it onto the processor's GPU. The raster has no CPU
/// twin, so a processor without a GPU takes a software Vulkan driver; with none, Errc::unavailable.
[[nodiscard]] Result<ModelStage> open_model_stage(const Path& input, const ModelOptions& options,
                                                  const Processor& processor, const Monitor& monitor = {});

}  // namespace oriel
