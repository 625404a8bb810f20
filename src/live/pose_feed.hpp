#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "io/video/video_reader.hpp"
#include "live/pose_source.hpp"
#include "oriel/monitor.hpp"
#include "track/face.hpp"

namespace oriel {

/// What one turn of a feed brought, which may be nothing.
struct FeedNews {
  std::optional<Pose> pose;  ///< Its time counts from the feed's first, and always rises.
  PoseSource::Clock::time_point taken = PoseSource::Clock::now();
  double work_s = 0;
  std::shared_ptr<const CameraPicture> picture;
  std::optional<KeyLight> light;
  std::optional<float> ipd_mm;
  Look head;             ///< How it is turned, if the input says.
  bool in_room = false;  ///< The pose is in the room's frame. A camera's is in that of its screen.

  std::optional<Error> absence;  ///< Why a live input gives no pose just now. It is tried again.
  bool ended = false;
};

/// Poses from any input, one after another, on the caller's thread.
class PoseFeed {
 public:
  virtual ~PoseFeed() = default;

  /// Waits a twentieth of a second at most, so that the caller can stop. An error is final.
  [[nodiscard]] virtual Result<FeedNews> next(const Profile& profile) = 0;

  /// For messages.
  [[nodiscard]] virtual std::string name() const = 0;

  /// Of a recording, or 0 if it does not say. Nothing for a live input, which never ends.
  [[nodiscard]] virtual std::optional<double> duration_s() const { return std::nullopt; }
};

/// How a recording is played.
struct Playback {
  bool real_time = false;
  bool loop = false;
};

/// `input` is as in PoseInput. Warnings go to `monitor` for as long as the feed lives.
[[nodiscard]] Result<std::unique_ptr<PoseFeed>> open_pose_feed(const std::string& input, Playback playback,
                                                               const Monitor& monitor = {});

/// A camera that is plugged in: the newest frame, nothing for now, or why it has gone.
struct CameraConnection {
  std::string name;
  std::function<Result<std::optional<VideoFrame>>()> next;
};

/// Tracks what `connect` gives, and calls it again every second while there is no camera.
[[nodiscard]] std::unique_ptr<PoseFeed> camera_feed(std::function<Result<CameraConnection>()> connect,
                                                    std::function<Result<FaceNetworks>()> load_networks);

/// The same feed, which also sends each found pose to the addresses in opentrack's format.
[[nodiscard]] Result<std::unique_ptr<PoseFeed>> relayed(std::unique_ptr<PoseFeed> feed,
                                                        const std::vector<std::string>& addresses);

}  // namespace oriel
