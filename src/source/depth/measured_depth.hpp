#pragma once

#include "prepare/stereo/pair_depth.hpp"
#include "source/depth/rgbd_picture.hpp"

// Depth that is measured from the two eyes of a stereo picture.

namespace oriel {

/// The cameras of which `left` is the first, by the options or else by what the file states.
[[nodiscard]] StereoRig rig_of(const Picture& left, std::optional<float> stated_baseline_m,
                               const LoadOptions& options);

/// Says why a file's two eyes give no depth, and goes over to the estimate.
void give_up_pair(DepthChoice& choice, PairFault fault, const Monitor& monitor);

void warn_of_swapped_eyes(const Picture& picture, const Monitor& monitor);

/// The map that goes with `picture`: the left eye's, or for a panorama with two eyes both, laid out alike.
[[nodiscard]] Image<float> map_for(const Picture& picture, const PairDepth& depth);

/// Requires a choice with a pair. Gives nothing if it had to give that up.
[[nodiscard]] Result<std::optional<RgbdPicture>> read_pair(DepthChoice& choice, const LoadOptions& options,
                                                           const Monitor& monitor);

}  // namespace oriel
