#include "job/viewpoints.hpp"

#include "job/keyframe_file.hpp"
#include "live/tracking_files.hpp"

namespace oriel {
namespace {

void take_window(const KeyedWindow& saved, SceneOptions& scene) {
  const auto pair = [](vec2 both) { return Vec2{both.x, both.y}; };
  WindowOptions& window = scene.window;
  window.saved = {.screen_m = saved.screen_m.transform(pair), .crop_at = saved.crop_at.transform(pair)};
  if (!window.viewing_distance_m) window.viewing_distance_m = saved.viewing_distance_m;
  if (!window.strength) window.strength = saved.strength;
  if (!scene.focus_m && !scene.focus_at) scene.focus_m = saved.focus_m;
  if (!scene.zoom) scene.zoom = saved.zoom;
}

}  // namespace

Profile with_options(Profile profile, const Job& job) {
  const auto take = [](auto& member, const auto& option) { member = option.value_or(member); };
  const TrackingOptions& tracking = job.tracking;
  const EyeTrackerOptions& tracker = tracking.tracker;
  take(profile.camera.fov_deg, tracker.camera_fov_deg);
  take(profile.camera.tilt_deg, tracker.camera_tilt_deg);
  take(profile.camera.pan_deg, tracker.camera_pan_deg);
  take(profile.camera.roll_deg, tracker.camera_roll_deg);
  take(profile.eye, tracking.viewer_eye);
  take(profile.viewing_distance_m, job.scene.window.viewing_distance_m);
  if (tracker.camera_offset_m) profile.camera.offset_m = vector_of(*tracker.camera_offset_m);
  if (tracker.ipd_mm) profile.ipd_mm = tracker.ipd_mm == 0 ? std::nullopt : tracker.ipd_mm;
  if (tracking.eye_offset_m) profile.eye_offset_m = vector_of(*tracking.eye_offset_m);
  if (tracking.monitor_m) profile.screen_m = vector_of(tracking.monitor_m);
  return profile;
}

Result<PoseInput> pose_input_of(const Job& job) {
  ORIEL_TRY(const Profile saved, load_profile(job.tracking.tracker.profile));
  return PoseInput{
      .input = job.tracking.input, .send_to = job.tracking.send_to, .profile = with_options(saved, job)};
}

Result<Job> with_path_read(Job job) {
  if (job.path.empty()) return job;
  if (holds_trace(job.path)) {
    ORIEL_TRY(const std::vector<Pose> poses, read_trace(job.path));
    // The saved profile is left out, so that a command gives the same frames on every machine.
    const auto trace = std::make_shared<const TracePath>(poses, with_options({}, job));
    const auto eye_at = [trace](double time_s) {
      const vec3 eye_m = trace->at(time_s).eye_m;
      return Vec3{eye_m.x, eye_m.y, eye_m.z};
    };
    job.scene.window.trace = {.eye_at = eye_at, .duration_s = trace->duration_s()};
    return job;
  }
  ORIEL_TRY(Keyframes keys, read_keyframes(job.path));
  job.scene.keys = std::move(keys.curves);
  if (keys.window) take_window(*keys.window, job.scene);
  return job;
}

Result<SceneOptions> with_path(SceneOptions options, const Path& file) {
  return with_path_read({.scene = std::move(options), .path = file}).transform([](const Job& job) {
    return job.scene;
  });
}

}  // namespace oriel
