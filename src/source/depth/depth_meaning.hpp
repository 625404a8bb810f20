#pragma once

#include "source/depth/depth_choice.hpp"

// What the numbers of a depth map stand for, and what the user is told of them. The same for photos and
// videos.

namespace oriel {

/// Gives the map the kind that --depth-kind states.
void apply_depth_kind(DepthMap& map, const LoadOptions& options);

/// Notes where the depth came from, and says which options cannot apply to it, so that none is ignored in
/// silence.
void describe_depth(const DepthMap& map, const DepthChoice& choice, const LoadOptions& options,
                    const Monitor& monitor);

/// Warns of a map that looks like another kind than it is read as, and names the option that reads it so.
void warn_of_wrong_kind(const DepthMap& map, const DepthChoice& choice, const LoadOptions& options,
                        const Monitor& monitor);

void warn_of_flat_depth(const DepthChoice& choice, const Monitor& monitor);

/// Warns if a map of that size does not have the picture's shape.
void warn_of_stretching(Size map, const DepthChoice& choice, const Monitor& monitor);

/// All of the above, for one map whose own range counts. Gives inverse depth, in 1/m.
[[nodiscard]] Result<Image<float>> interpret_depth(DepthMap map, const DepthChoice& choice,
                                                   const LoadOptions& options, const Monitor& monitor);

}  // namespace oriel
