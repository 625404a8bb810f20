#pragma once

#include "live/pose_source.hpp"
#include "logic/remote.hpp"
#include "logic/steering.hpp"

namespace oriel::viewer {

/// Who is before the window, and where it is to be drawn from: for another program, a tracked viewer, the
/// hands, or nobody.
class Audience {
 public:
  explicit Audience(std::optional<PoseSource> tracker) : tracker_(std::move(tracker)) {}

  /// Asks the tracker for the time when the coming frame will be seen.
  void track(const Settings& settings, const RoomState& now, PoseSource::Clock::time_point display,
             Notices& notices);
  /// Then sets the viewpoint, the light and the head's turn in `now`.
  void steer(const Settings& settings, const ManualInput& manual, const Remote& remote,
             const SceneSwitcher& scenes, double elapsed_s, RoomState& now);

  /// Whether anyone has been seen just now, here or by another program.
  [[nodiscard]] bool present() const { return present_; }
  /// Null without a tracker.
  [[nodiscard]] const TrackingReading* reading() const { return tracker_ ? &reading_ : nullptr; }
  [[nodiscard]] std::shared_ptr<const CameraPicture> picture() const {
    return tracker_ ? tracker_->picture() : nullptr;
  }
  /// In the monitor's frame, if there is one.
  [[nodiscard]] std::optional<vec3> webcam_m() const;

 private:
  std::optional<PoseSource> tracker_;
  TrackingReading reading_;
  Profile trackers_profile_;
  bool tracker_absent_ = false;
  bool present_ = false;
  double unseen_s_ = INFINITY;
  Steering steering_;
  Wanderer wanderer_;
};

}  // namespace oriel::viewer
