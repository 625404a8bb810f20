#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "oriel/image.hpp"
#include "oriel/result.hpp"
#include "scene/light.hpp"
#include "track/pose.hpp"
#include "track/profile.hpp"
#include "view/screen_pose.hpp"

namespace oriel {

class PoseFeed;

struct PoseInput {
  /// A camera's number or device, a video file, a trace (.csv), or `opentrack[:[HOST:]PORT]`.
  /// Default: the first camera.
  std::string input;
  /// Each `[HOST:]PORT` gets every pose, in opentrack's format.
  std::vector<std::string> send_to;
  Profile profile;
};

enum class TrackingState : std::uint8_t {
  starting,   ///< The input is being opened.
  tracking,   ///< The viewer is found.
  searching,  ///< The input works, but shows no one.
  absent,     ///< There is no camera, or no tracker: use the mouse. A camera that appears is picked up.
};

struct TrackingReading {
  Viewpoint viewpoint;  ///< At rest until someone is found, and eased back there when they are lost.
  Pose pose;            ///< The newest one: filtered, but neither predicted nor eased.
  TrackingState state = TrackingState::starting;
  std::string status;             ///< One line for the user. It changes only when something happens.
  std::optional<KeyLight> light;  ///< As it falls on the face, once one has been seen.
  float ipd_mm = default_ipd_mm;  ///< As set, or as measured so far.
  Look head;                      ///< How it is turned, as far as the input says.
  double latency_s = 0;           ///< From the arrival of the newest pose's picture to the time of display.
  double work_s = 0;              ///< What tracking that picture took.
};

/// Unmirrored, as the tracker saw it. It lives in memory only.
struct CameraPicture {
  Image<Rgba8> pixels;
  bool found = false;
  vec2 left_px{0};  ///< The centres of the irises.
  vec2 right_px{0};
};

/// Follows the viewer on a thread of its own. No call waits for a camera or a model.
/// A video or a trace plays in real time, and loops.
class PoseSource {
 public:
  using Clock = std::chrono::steady_clock;

  /// Fails for a file that cannot be read or tracked, or an address that cannot be used.
  /// A missing camera is no failure: it is TrackingState::absent.
  [[nodiscard]] static Result<PoseSource> open(const PoseInput& options);

  /// The feed must give its poses in real time.
  PoseSource(std::unique_ptr<PoseFeed> feed, const Profile& profile);

  PoseSource(PoseSource&&) noexcept;
  PoseSource& operator=(PoseSource&&) noexcept;
  ~PoseSource();

  /// Predicts the viewpoint for a frame that will be seen at `display`. Call it once a frame.
  [[nodiscard]] TrackingReading at(Clock::time_point display);

  /// The newest picture; null if the input has none.
  [[nodiscard]] std::shared_ptr<const CameraPicture> picture() const;

  /// Takes effect from the next pose.
  void set_profile(const Profile& profile);
  /// Of the whole monitor. Readings are in its frame.
  void set_glass(const std::optional<GlassInRoom>& glass);

 private:
  struct Worker;
  std::unique_ptr<Worker> worker_;
};

}  // namespace oriel
