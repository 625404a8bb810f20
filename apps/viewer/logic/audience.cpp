#include "logic/audience.hpp"

#include <utility>

namespace oriel::viewer {

void Audience::track(const Settings& settings, const RoomState& now, PoseSource::Clock::time_point display,
                     Notices& notices) {
  if (!tracker_) return;
  Profile profile = settings.profile;
  profile.screen_m = now.monitor_m;
  if (std::exchange(trackers_profile_, profile) != profile) tracker_->set_profile(profile);
  tracker_->set_glass(glass_of(settings.screen_pose, vec3(0), profile.viewing_distance_m));
  reading_ = tracker_->at(display);
  if (reading_.state == TrackingState::starting) return;
  const bool absent = reading_.state == TrackingState::absent;
  if (std::exchange(tracker_absent_, absent) != absent)
    notices.tell(absent ? reading_.status + "; the mouse moves the eye" : "the camera is working now");
}

void Audience::steer(const Settings& settings, const ManualInput& manual, const Remote& remote,
                     const SceneSwitcher& scenes, double elapsed_s, RoomState& now) {
  constexpr double longest_dropout_s = 1;  // Of a face that is still there.
  const bool tracks = !settings.by_hand && (reading_.state == TrackingState::tracking ||
                                            reading_.state == TrackingState::searching);
  const bool is_seen = reading_.state == TrackingState::tracking;
  unseen_s_ = is_seen ? 0 : unseen_s_ + elapsed_s;
  present_ = unseen_s_ < longest_dropout_s || remote.present();

  const float rest_m = settings.profile.viewing_distance_m;
  const auto step_s = static_cast<float>(elapsed_s);
  const Viewpoint steered =
      steering_.step(manual, tracks ? std::optional(reading_.viewpoint) : std::nullopt, now.pane, rest_m,
                     settings.profile.ipd_mm.value_or(reading_.ipd_mm) / 1000, step_s, remote.eye_m());

  const bool is_attended = (tracks ? is_seen : manual.any()) || remote.eye_m() || settings.show_panel;
  const bool has_own_motion = scenes.scene() != nullptr && scenes.scene()->plan.path.moves;
  // Someone who steers one scene with the mouse is there, even while the mouse rests.
  const bool may_be_alone = tracks || settings.kiosk || scenes.is_show() || !settings.osc.empty();
  const Wander wander{
      .size = is_attended || has_own_motion || settings.paused
                  ? 0
                  : settings.wander.value_or(may_be_alone ? 1 : 0),
      .after_s = settings.wander_after_s,
      .clock_s = std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count()};
  now.viewpoint = wanderer_.step(steered, wander, now.pane, rest_m, step_s);
  now.face_light = reading_.light;
  if (is_seen) now.head = reading_.head;
}

std::optional<vec3> Audience::webcam_m() const {
  return picture() ? std::optional(camera_position_m(trackers_profile_)) : std::nullopt;
}

}  // namespace oriel::viewer
