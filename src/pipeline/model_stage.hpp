#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/monitor.hpp"
#include "core/path.hpp"
#include "pipeline/stage.hpp"
#include "render/renderer.hpp"

namespace oriel {

enum class Placement : std::uint8_t {
  fit,    ///< Scaled into a lit box whose opening is the glass.
  as_is,  ///< The model's coordinates are metres in the screen's frame, and nothing is added.
};

struct ModelOptions {
  Placement place = Placement::fit;  ///< Built-in scenes always fit the glass.
  std::optional<Rgba8> background;   ///< The colour of the box, or without one of all that is empty.
  std::string animation;             ///< A name, a number from 1, or "none". Default: the first.
};

/// Whether `input` names a 3D model, by its extension, or starts with "builtin:". Opens nothing.
[[nodiscard]] bool is_model_name(const Path& input);

/// Each with its prefix, as in "builtin:box". The first is the one to show when none is asked for.
[[nodiscard]] std::vector<std::string> builtin_names();

struct ModelStage {
  std::unique_ptr<Stage> stage;
  std::vector<Path> files;  ///< All that it was read from, to be watched for changes. None if built in.
  double loop_s = 0;        ///< The animation repeats after this long; 0 if nothing moves by itself.
};

/// Reads a model, or makes a built-in scene, and loads it onto the processor's GPU. The raster has no CPU
/// twin, so a processor without a GPU takes a software Vulkan driver; with none, Errc::unavailable.
[[nodiscard]] Result<ModelStage> open_model_stage(const Path& input, const ModelOptions& options,
                                                  const Processor& processor, const Monitor& monitor = {});

}  // namespace oriel
