#pragma once

#include <string>

#include "io/web/glb.hpp"
#include "io/web/poster.hpp"
#include "oriel/jobs.hpp"
#include "source/model/model.hpp"
#include "source/panorama/panorama.hpp"

// Each kind of input as a GLB. What the player needs beyond glTF goes under "oriel" in the extras, and
// web/src/format.ts is its other half.

namespace oriel {

inline constexpr int export_format_version = 1;

struct ExportedScene {
  std::string glb;
  Poster poster;
};

/// As `TargetExtras` in web/src/format.ts.
[[nodiscard]] GlbJson gaze_target_json(const GazeOptions& options);

[[nodiscard]] Result<ExportedScene> export_photo(const PhotoSource& source, const Job& job,
                                                 const Monitor& monitor);
[[nodiscard]] Result<ExportedScene> export_panorama(const PanoramaData& panorama, const Job& job,
                                                    const Monitor& monitor);
[[nodiscard]] Result<ExportedScene> export_model(const ModelSource& source, const Job& job,
                                                 const Monitor& monitor);

}  // namespace oriel
