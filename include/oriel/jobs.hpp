#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "oriel/eye_tracker.hpp"
#include "oriel/files.hpp"
#include "oriel/sequence.hpp"

// Whole commands, run in this process. Each member is the option that has its name.

namespace oriel {

struct TrackingOptions {
  /// A camera's number or device, a video, a trace (.csv), or `opentrack[:[HOST:]PORT]`. Default: the first
  /// camera.
  std::string input{};
  EyeTrackerOptions tracker{};
  std::optional<ViewerEye> viewer_eye{};
  std::optional<Vec3> eye_offset_m{};
  std::optional<Vec2> monitor_m{};
  std::vector<std::string> send_to{};  ///< Each `[HOST:]PORT` gets every pose, in opentrack's format.
  std::optional<double> duration_s{};  ///< Of a recording.
  std::vector<std::string> osc_out{};  ///< Each `[HOST:]PORT` gets the eye, and whether anyone is there.
};

/// For `oriel export`.
struct PageOptions {
  int quality = 77;                    ///< Of the pictures inside, from 1 to 100.
  std::optional<std::string> title{};  ///< Default: the input's name.
  std::optional<std::string> alt{};    ///< Default: the title.
  bool cover = false;
  std::optional<float> ipd_mm{};
  std::vector<std::string> viewpoints{};
  bool anaglyph = false;
  bool anchored = false;
  bool see_through = false;
  bool tracking = false;  ///< Puts the head tracker's files beside the page.
  bool serve = false;
  std::optional<int> port{};
};

enum class ViewerMode : std::uint8_t { illusion, camera, world };
enum class ViewerStereo : std::uint8_t { off, anaglyph, sequential, side_by_side };

/// Where a screen stands in a room whose +y is up.
struct ScreenPose {
  Vec3 centre_m{};
  Look look{};  ///< Of someone who looks straight through it.
};

/// For `oriel view`.
struct ViewerOptions {
  bool full_screen = false;
  ViewerMode mode = ViewerMode::illusion;
  ViewerStereo stereo = ViewerStereo::off;
  bool follow_light = false;
  bool show_timing = false;
  std::optional<double> most_fps{};     ///< Default: the display's rate.
  std::optional<float> render_scale{};  ///< Default: what keeps up.
  std::string monitor{};                ///< Its number from 1, or its name. Default: the main one.
  std::optional<ScreenPose> screen_pose{};
  float head_turn = 0;
  bool kiosk = false;
  bool hold = false;
  std::optional<float> wander{};  ///< Default: 1, but 0 for one scene that only the mouse steers.
  double wander_after_s = 3;
  std::string osc{};  ///< The `[HOST:]PORT` to listen on.
};

/// All that a command can be told.
struct Job {
  std::vector<std::filesystem::path> inputs{};  ///< Files, folders of photos, projects, or built-in scenes.
  /// Its extension picks the format. For several inputs, a folder or a name in which `{name}` stands for
  /// each.
  std::filesystem::path output{};
  LoadOptions load{};
  SceneOptions scene{};
  VideoOptions video{};
  std::filesystem::path path{};  ///< Keyframes or a trace.
  TrackingOptions tracking{};
  PageOptions page{};
  ViewerOptions viewer{};
  bool force = false;  ///< A batch also renders what is finished, and replaces files that no batch left.
  bool debug_layers = false;   ///< Also writes a photo's layers as pictures beside the output.
  bool depth_preview = false;  ///< `save_depth` writes false colours, for looking at.
  bool refine_depth =
      false;            ///< `save_depth` writes the map at the photo's size, with its edges on the outlines.
  bool layers = false;  ///< An export is a folder with the subject, its plate and the depth.
  SequenceOptions sequence{};
  std::filesystem::path save_project{};  ///< With it, `output` may be empty.
  /// The options that were given by name, as they were spelt. It tells a default that was asked for, such as
  /// `--fit cover`, from one that was left for a project or a sequence to choose.
  std::map<std::string, std::string> typed{};
};

/// `oriel render`. Without a context, a batch makes its own and one input keeps nothing that it has done
/// with.
[[nodiscard]] ORIEL_API Result<> run(const Job& job, const Monitor& monitor = {},
                                     const std::optional<Context>& context = {});

/// `oriel depth`, for one input.
[[nodiscard]] ORIEL_API Result<> save_depth(const Job& job, const Monitor& monitor = {});

/// `oriel track`. Cancelling is how a live input is ended, and keeps what was recorded; a recording that is
/// cancelled leaves no file. While poses are sent, a recording plays in real time.
[[nodiscard]] ORIEL_API Result<> record_trace(const Job& job, const Monitor& monitor = {});

// The same with options as the commands spell them, in UTF-8 and a word each, such as {"--motion", "circle",
// "--loop"}. No shell reads them.

/// `oriel render INPUT -o OUTPUT OPTIONS...`: a photo, panorama, video, 3D model or folder to a clip or
/// still.
[[nodiscard]] ORIEL_API Result<> render_file(const std::filesystem::path& input,
                                             const std::filesystem::path& output,
                                             const std::vector<std::string>& options = {},
                                             const Monitor& monitor = {});

/// `oriel track INPUT -o OUTPUT OPTIONS...`: a video or a camera to a table of eye positions.
[[nodiscard]] ORIEL_API Result<> track_file(const std::filesystem::path& input,
                                            const std::filesystem::path& output,
                                            const std::vector<std::string>& options = {},
                                            const Monitor& monitor = {});

}  // namespace oriel
