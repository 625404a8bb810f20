#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/path.hpp"
#include "oriel/monitor.hpp"
#include "pipeline/stage.hpp"
#include "render/renderer.hpp"
#include "scene/gaze/options.hpp"

namespace oriel {

enum class Placement : std::uint8_t {
  fit,    ///< Scaled into a lit box whose opening is the glass.
  bust,   ///< The same for the head and shoulders of a model with eyes.
  as_is,  ///< The model's coordinates are metres in the screen's frame, and nothing is added.
};

struct ModelOptions {
  Placement place = Placement::fit;  ///< builtin:box and builtin:void place themselves.
  std::optional<Rgba8> background;   ///< The colour of the box, or without one of all that is empty.
  std::string animation;             ///< A name, a number from 1, or "none". Default: the first.
  float turn_deg = 0;                ///< About the upright, towards the viewer's right.
  GazeOptions gaze;
};

/// What eyes look at, in the screen's frame. Where there is no mouse, the viewer stands in for it.
[[nodiscard]] vec3 gaze_target_m(const GazeOptions& options, const Moment& moment);

/// Whether `input` names a 3D model, by its extension, or starts with "builtin:". Opens nothing.
[[nodiscard]] bool is_model_name(const Path& input);

/// Each with its prefix, as in "builtin:box". The first is the one to show when none is asked for.
[[nodiscard]] std::vector<std::string> builtin_names();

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
