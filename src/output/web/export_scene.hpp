#pragma once

#include <string>

#include "io/web/glb.hpp"
#include "io/web/poster.hpp"
#include "oriel/jobs.hpp"
#include "source/gaussians/kinds.hpp"
#include "source/model/model.hpp"
#include "source/panorama/panorama.hpp"

// Each kind of input as a GLB. What the player needs beyond glTF goes under "oriel" in the extras, and
// web/src/format.ts is its other half.

namespace oriel {

inline constexpr int export_format_version = 1;

struct ExportedScene {
  std::string glb;
  Poster poster;
  bool has_gaussians = false;
};

inline constexpr int poster_px = 640;
inline constexpr int poster_quality = 50;
/// Where the sky stands, when the nearest things are about a metre away.
inline constexpr float exported_sky_m = 1000;

/// What would be past the sky is kept in order, ever closer to twice its distance.
[[nodiscard]] inline float distance_within_sky(float inverse_depth, float sky_m) {
  const float beyond = std::max(0.0f, 1 - inverse_depth * sky_m);
  return beyond > 0 ? sky_m * (1 + beyond / (1 + beyond)) : 1 / inverse_depth;
}

/// The player cannot fit a model as the program does, so it is handed the answers for these.
[[nodiscard]] std::vector<vec2> exported_glass_shapes_m();

/// How a photo is framed in a page, whatever draws it.
struct PhotoOnPage {
  PhotoInWindow placed;
  Image<float> relief;
  vec2 glass_m;
  Poster poster;   ///< Without its picture.
  GlbJson extras;  ///< As `PhotoExtras`.
};

[[nodiscard]] Result<PhotoOnPage> put_on_page(const PhotoSource& source, const Job& job,
                                              const Context& context);

/// As `TargetExtras` in web/src/format.ts.
[[nodiscard]] GlbJson gaze_target_json(const GazeOptions& options);

[[nodiscard]] Result<ExportedScene> export_photo(const PhotoSource& source, const Job& job,
                                                 const Monitor& monitor);
[[nodiscard]] Result<ExportedScene> export_panorama(const PanoramaData& panorama, const Job& job,
                                                    const Monitor& monitor);
[[nodiscard]] Result<ExportedScene> export_model(const ModelSource& source, const Job& job,
                                                 const Monitor& monitor);
[[nodiscard]] Result<ExportedScene> export_gaussians(const GaussianSource& source, const Job& job);
/// `photo` is what `source` holds.
[[nodiscard]] Result<ExportedScene> export_move(const Source& source, const PhotoSource& photo,
                                                const Job& job, const Monitor& monitor);

}  // namespace oriel
