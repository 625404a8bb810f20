#include "view.hpp"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "core/formatted.hpp"
#include "core/limits.hpp"
#include "job/options.hpp"
#include "job/viewpoints.hpp"
#include "live/tracking_files.hpp"
#include "logic/key_recorder.hpp"
#include "logic/screenshots.hpp"
#include "source/model/placement.hpp"
#include "source/registry.hpp"
#include "ui/controls.hpp"
#include "ui/desktop.hpp"
#include "ui/overlays.hpp"

namespace oriel::viewer {
namespace {

using Clock = PoseSource::Clock;

Clock::duration lasting(double seconds) {
  return std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

/// One open window, and all that it remembers from frame to frame.
class LiveWindow {
 public:
  LiveWindow(const Job& job, const Profile& profile, Desktop& desktop, std::optional<PoseSource> tracker,
             const Monitor& monitor)
      : job_(job),
        desktop_(desktop),
        tracker_(std::move(tracker)),
        settings_{job.viewer, profile},
        notices_(monitor),
        scenes_(job, area().size()) {
    notices_.hint("P: settings and keys");
  }

  /// Returns false when it is time to close.
  Result<bool> frame() {
    const WindowEvents events = desktop_.begin_frame();
    clock_s_ += events.elapsed_s;
    if (events.any) stirred_at_s_ = clock_s_;
    if (events.dropped) scenes_.open(*events.dropped);
    notices_.age(events.elapsed_s);
    screenshots_.report(notices_);

    UserActions actions = read_controls(settings_, scenes_, desktop_.full_screen());
    // A screenshot shows the scene alone.
    if (settings_.show_panel && !actions.screenshot)
      draw_panel(settings_, scenes_, tracker_ ? &reading_ : nullptr, actions);
    act_on(actions);
    ORIEL_CHECK(scenes_.update(area().size(), events.elapsed_s, notices_));
    if (scenes_.scene() != nullptr) desktop_.set_title(utf8(scenes_.shown().filename()) + " - Oriel");
    follow_viewer(actions.manual, events.elapsed_s);
    ORIEL_CHECK(show(actions.screenshot, events.elapsed_s));
    return !events.quit && !actions.quit;
  }

 private:
  [[nodiscard]] Rect area() const { return scene_area(desktop_.desk().pixels, job_.scene.layout.aspect); }

  [[nodiscard]] double interval_s() const {
    return std::max(desktop_.desk().refresh_s, job_.viewer.most_fps ? 1 / *job_.viewer.most_fps : 0);
  }

  void act_on(UserActions& actions) {
    if (actions.toggle_full_screen) desktop_.set_full_screen(!desktop_.full_screen());
    if (actions.screenshot && settings_.mode == ViewerMode::camera) {
      notices_.tell("the camera's pictures are never saved");
      actions.screenshot = false;
    }
    if (actions.new_path) keys_ = {};
    if (scenes_.scene() != nullptr) adjust_scene(actions);
    if (!actions.save_profile) return;
    if (const Result<> saved = keep_eye_settings(); !saved) notices_.warn(saved.error().message);
  }

  void adjust_scene(const UserActions& actions) {
    // From the one eye that the illusion is drawn for, whatever is on show.
    const FrameState state =
        frame_request({{}, settings_.profile}, now_, *scenes_.scene(), scenes_.viewer(), 0).state;
    if (actions.click)
      scenes_.focus_on(state, 0.5f + (*actions.click - 0.5f) * now_.pane.size_m / state.viewer.screen_m);
    scenes_.drag(state, actions.drag);
    if (!actions.keyframe) return;
    SavedView view = scenes_.scene()->drawable->saved_view(state, area().size());
    if (view.window) view.window->viewing_distance_m = settings_.profile.viewing_distance_m;
    keys_.add(view, notices_);
  }

  /// Only these two, so that options given for one run do not become the user's profile.
  Result<> keep_eye_settings() {
    ORIEL_TRY(Profile profile, load_profile(job_.tracking.tracker.profile));
    profile.eye = settings_.profile.eye;
    profile.ipd_mm = settings_.profile.ipd_mm;
    const Path file =
        job_.tracking.tracker.profile.empty() ? default_profile_path() : job_.tracking.tracker.profile;
    ORIEL_CHECK(save_profile(profile, file));
    notices_.tell(formatted("saved {}", utf8(file)));
    return {};
  }

  /// The tracker's viewpoint, for the time when the coming frame will be seen, unless the hands have it.
  std::optional<Viewpoint> tracked_viewpoint() {
    if (!tracker_) return std::nullopt;
    Profile profile = settings_.profile;
    profile.screen_m = now_.monitor_m;
    if (std::exchange(trackers_profile_, profile) != profile) tracker_->set_profile(profile);

    const double ahead_s = std::min(painter_.draw_s(), 0.1) + desktop_.desk().refresh_s;
    reading_ = tracker_->at(Clock::now() + lasting(ahead_s));
    if (reading_.state == TrackingState::starting) return std::nullopt;
    const bool absent = reading_.state == TrackingState::absent;
    if (std::exchange(tracker_absent_, absent) != absent)
      notices_.tell(absent ? reading_.status + "; the mouse moves the eye" : "the camera is working now");
    return absent || settings_.by_hand ? std::nullopt : std::optional(reading_.viewpoint);
  }

  void follow_viewer(const ManualInput& manual, double elapsed_s) {
    const Desk& desk = desktop_.desk();
    now_.monitor_m = monitor_size_m(desk, settings_.profile.screen_m);
    now_.pane = pane_of(desk, now_.monitor_m);
    now_.pixels = desk.pixels;
    const std::optional<Viewpoint> tracked = tracked_viewpoint();
    now_.viewpoint = steering_.step(manual, tracked, now_.pane, settings_.profile.viewing_distance_m,
                                    settings_.profile.ipd_mm.value_or(reading_.ipd_mm) / 1000,
                                    static_cast<float>(elapsed_s));
    now_.face_light = reading_.light;
    if (manual.pointer && job_.scene.gaze.target == GazeTarget::mouse) now_.pointer = manual.pointer;
    if (scenes_.shown() != timed_) now_.time_s = 0;
    timed_ = scenes_.shown();
    now_.time_s += settings_.paused ? 0 : elapsed_s;
    // Glasses keep time with the display. Frames that are slower on purpose can only alternate.
    now_.right_eyes_turn ^= job_.viewer.most_fps.has_value() || eye_changes(elapsed_s, desk.refresh_s);
    desktop_.show_pointer(clock_s_ - stirred_at_s_ < 3 || settings_.show_panel);
  }

  // These two return whether the picture has changed.

  Result<bool> show_camera() {
    const std::shared_ptr<const CameraPicture> picture = tracker_ ? tracker_->picture() : nullptr;
    const Rect area = picture ? fitted(picture->pixels.size(), now_.pixels) : Rect{};
    ORIEL_CHECK(
        desktop_.set_picture(picture ? picture->pixels.view() : ImageView<const Rgba8>(), area, true));
    if (picture) draw_eye_marks(*picture, area);
    if (!picture) draw_caption("empty", vec2(0.5f), "There is no camera picture. 1 goes back to the scene.");
    if (tracker_) draw_caption("tracking", {1, 1}, describe(reading_));
    shows_camera_ = true;
    return true;
  }

  Result<bool> show_scene(bool sharpest) {
    const bool was_camera = std::exchange(shows_camera_, false);
    if (scenes_.scene() == nullptr) return desktop_.set_picture({}, {}).transform([] { return false; });
    const FrameRequest request =
        frame_request(settings_, now_, *scenes_.scene(), scenes_.viewer(), scenes_.revision());
    const Result<bool> painted = painter_.paint(
        *scenes_.scene(), request, sharpest ? 1 : settings_.render_scale, clock_s_, interval_s());
    if (!painted) {
      notices_.warn(painted.error().message);
      if (painted.error().code == Errc::unavailable) scenes_.report_fault();
      return false;
    }
    if (*painted || was_camera)
      ORIEL_CHECK(desktop_.set_picture(painter_.picture(), fitted(request.pixels, now_.pixels)));
    const bool has_webcam = tracker_ && tracker_->picture();
    if (request.state.from_outside)
      draw_world_lines(request.state.camera, now_,
                       has_webcam ? std::optional(camera_position_m(trackers_profile_)) : std::nullopt);
    return *painted;
  }

  void draw_captions(double elapsed_s) {
    draw_caption("notices", {0, 1}, notices_.lines());
    draw_caption("progress", vec2(0.5f), scenes_.progress());
    frame_s_ += (elapsed_s - frame_s_) * std::min(1.0, 4 * elapsed_s);
    if (!settings_.show_timing) return;
    std::string text = formatted("frame   {:5.1f} ms ({:.0f} a second)\ndraw    {:5.1f} ms at {}x{}",
                                 1000 * frame_s_, 1 / frame_s_, 1000 * painter_.draw_s(),
                                 painter_.picture().width(), painter_.picture().height());
    if (reading_.pose.found)
      text += formatted("\ntrack   {:5.1f} ms\nlatency {:5.1f} ms", 1000 * reading_.work_s,
                        1000 * reading_.latency_s);
    draw_caption("timing", {1, 0}, text);
  }

  Result<> show(bool screenshot, double elapsed_s) {
    if (!desktop_.visible()) {
      desktop_.idle(0.1);
      return {};
    }
    ORIEL_TRY(const bool changed,
              settings_.mode == ViewerMode::camera ? show_camera() : show_scene(screenshot));
    if (screenshot) {
      ORIEL_TRY(Image<Rgba8> picture, desktop_.capture());
      screenshots_.save(std::move(picture));
      return {};
    }
    draw_captions(elapsed_s);
    // Dear ImGui takes a few frames to settle after a change, and the last must be shown too.
    const bool has_words = !notices_.lines().empty() || !scenes_.progress().empty() ||
                           settings_.show_timing || settings_.show_panel;
    if (changed || has_words || stirred_at_s_ == clock_s_) frames_owed_ = 3;
    if (frames_owed_ == 0) {
      desktop_.idle(interval_s());
      return {};
    }
    --frames_owed_;
    return desktop_.present();
  }

  const Job& job_;
  Desktop& desktop_;
  std::optional<PoseSource> tracker_;
  Settings settings_;
  Notices notices_;
  SceneSwitcher scenes_;
  Steering steering_;
  Painter painter_;
  Screenshots screenshots_;
  KeyRecorder keys_;
  RoomState now_;
  Path timed_;  ///< The scene that its time counts for.
  TrackingReading reading_;
  Profile trackers_profile_;
  bool tracker_absent_ = false;
  bool shows_camera_ = false;
  int frames_owed_ = 0;
  double clock_s_ = 0;
  double stirred_at_s_ = 0;  ///< When the user or the window system last did anything.
  double frame_s_ = 1 / 60.0;
};

Result<> run_frames(LiveWindow& window, std::optional<double> most_fps, const Monitor& monitor) {
  // The display's refresh sets the pace. This also keeps a display that has none from taking a whole core.
  constexpr double fastest_fps = 500;
  while (!monitor.cancelled()) {
    const Clock::time_point next = Clock::now() + lasting(1 / most_fps.value_or(fastest_fps));
    ORIEL_TRY(const bool open, window.frame());
    if (!open) break;
    std::this_thread::sleep_until(next);
  }
  return {};
}

}  // namespace

Result<> view(const Job& job, const Monitor& monitor) {
  // What can be found wrong at once is, before any window appears.
  const std::optional<Size> size = job.scene.size;
  if (size && std::max(size->width, size->height) > limits::window_side_px)
    return fail(Errc::bad_option, "a window is at most {} px a side; give a smaller --size",
                limits::window_side_px);
  ORIEL_CHECK(check_options(job, command::view));
  ORIEL_TRY(Job whole, with_path_read(job));
  ORIEL_TRY(const PoseInput input, pose_input_of(whole));
  if (whole.inputs.empty()) whole.inputs = {builtin_names().front()};
  whole.scene.window.viewing_distance_m = input.profile.viewing_distance_m;

  DesktopOptions options{.title = "Oriel", .size = size, .full_screen = job.viewer.full_screen};
  ORIEL_TRY(const std::optional<SourceSurvey> survey, survey_source(whole.inputs.front(), job.load, {}));
  if (survey && !survey->depth.picture.is_equirect) options.shape = survey->depth.picture.region.size();
  if (job.scene.layout.aspect)
    options.shape =
        scene_area({limits::window_side_px, limits::window_side_px}, job.scene.layout.aspect).size();

  std::optional<PoseSource> tracker;
  if (input.input != "mouse") {
    ORIEL_TRY(tracker, PoseSource::open(input));
  } else if (!input.send_to.empty()) {
    monitor.warn("--opentrack-out has no effect with --track mouse");
  }
  ORIEL_TRY(Desktop desktop, Desktop::open(options));
  LiveWindow window(whole, input.profile, desktop, std::move(tracker), monitor);
  const Result<> outcome = run_frames(window, job.viewer.most_fps, monitor);
  // A scene that is still loading takes a moment to stop, and nobody need watch that.
  desktop.hide();
  return outcome;
}

}  // namespace oriel::viewer
