#pragma once

#include <vector>

#include "render/raster/sphere_renderer.hpp"
#include "source/photo/photo_file.hpp"

namespace oriel {

/// What a panorama is prepared for.
struct SphereDemand {
  float px_per_rad = 0;
  float reach_m = 0;
  std::vector<vec3> seen;  ///< As in SphereOptions.
};

/// For frames of one size from the given views, and from those between them.
[[nodiscard]] SphereDemand demand_of(std::span<const Camera> views, Size frame, InverseDepthRange depth);

/// Past about this much parallax, what was made up behind the edges starts to show.
inline constexpr float comfortable_parallax_rad = 0.2f;

/// In 1/m, and above zero: of what is near, less a few things that are nearer still.
[[nodiscard]] float near_inverse_depth(const RgbdPicture& source);

/// In 1/m: of the nearer things in the middle of a view from the centre.
[[nodiscard]] float subject_inverse_depth(const RgbdPicture& source, const Look& look);

/// Reads one eye of a panorama, splits it into layers and meshes them. A mono panorama has only eye 0.
[[nodiscard]] Result<SphereScene> prepare_panorama(const RgbdPicture& source, int eye,
                                                   const SphereDemand& demand, const LayerOptions& options,
                                                   const NetworkStore& models, const Context& context,
                                                   const Monitor& monitor);

/// Reads one eye of a panorama, prepares it if the method needs that, and loads it onto the back end.
[[nodiscard]] Result<DrawSphere> load_panorama(const RgbdPicture& source, int eye, const SphereDemand& demand,
                                               const LayerOptions& options, const NetworkStore& models,
                                               const Context& context, const Monitor& monitor);

/// One eye of a picture, or of a video's frame. A map with the shape of one eye serves both.
[[nodiscard]] Panorama panorama_of_eye(const Picture& picture, int eye, ImageView<const Rgba8> colour,
                                       ImageView<const float> inverse_depth);

/// Draws whatever `renderer` holds, as a sphere whose centre has that pose in a level world.
[[nodiscard]] DrawSphere levelled(std::shared_ptr<ImageRenderer> renderer, const Look& pose);

}  // namespace oriel
