#pragma once

#include <functional>

#include "core/path.hpp"
#include "io/depth/depth_file.hpp"
#include "io/depth/inverse_depth.hpp"
#include "io/stereo/stereo_file.hpp"
#include "oriel/context.hpp"
#include "oriel/monitor.hpp"

namespace oriel {

enum class DepthOrigin : std::uint8_t { file, embedded, estimated, stereo };

/// Two eyes to measure depth from.
struct DepthPair : StereoFile {
  std::string estimate;  ///< The description to fall back on, if they turn out to be no pair.
};

/// Where a photo's depth will come from, and the colour that goes with it.
struct DepthChoice {
  Picture picture;
  DepthOrigin origin = DepthOrigin::estimated;
  std::string description;  ///< For the user.
  std::optional<Path> file;
  /// Whether the options on how depth is stored apply. Phones and models state that themselves.
  bool takes_format_options = false;
  std::function<Result<DepthMap>(const Monitor&)> read;
  std::optional<DepthPair> pair{};  ///< With this, `read` gives the estimate that may fill in or stand in.
};

/// The choice of an estimate, changed to measuring `eyes`.
[[nodiscard]] DepthChoice with_pair(DepthChoice estimated, StereoFile eyes);

/// The halves of a picture that holds two eyes.
[[nodiscard]] StereoFile halves_of(const Picture& both);

/// Whether the extension is that of a video that can be a source.
[[nodiscard]] bool is_video_name(const Path& input);

/// For NAME_depth, NAME-depth or NAME_depthmap: its photo's path, less the extension.
[[nodiscard]] std::optional<Path> depth_owner(const Path& file);

/// The depth map beside a photo, or the depth video beside a video. Of several, the one whose format keeps
/// the most.
[[nodiscard]] std::optional<Path> find_neighbour(const Path& photo, const Context& context);

/// The input, its depth map or the files of its depth network, and its masks. Decodes nothing.
[[nodiscard]] std::vector<Path> files_with_depth(const Path& input, const LoadOptions& options,
                                                 const Context& context);

/// Takes what the options ask for, or else a neighbouring file, depth inside the photo, two eyes, or an
/// estimate, in that order. Decodes nothing but a packed picture, and runs no model.
[[nodiscard]] Result<DepthChoice> choose_depth(const Path& photo, const LoadOptions& options,
                                               const Context& context, const Monitor& monitor);

}  // namespace oriel
