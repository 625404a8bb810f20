#include "view.hpp"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "core/formatted.hpp"
#include "logic/key_recorder.hpp"
#include "logic/screenshots.hpp"
#include "pipeline/depth_choice.hpp"
#include "pipeline/tracking_files.hpp"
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
class Viewer {
 public:
  Viewer(const ViewJob& job, Desktop& desktop, std::optional<PoseSource> tracker, const Monitor& monitor)
      : job_(job),
        desktop_(desktop),
        tracker_(std::move(tracker)),
        settings_(job.settings),
        notices_(monitor),
        showcase_(job.scene, desktop.desk().pixels) {
    notices_.hint("P: settings and keys");
  }

  /// Returns false when it is time to close.
  Result<bool> frame() {
    const Happenings happened = desktop_.begin_frame();
    clock_s_ += happened.elapsed_s;
    if (happened.any) stirred_at_s_ = clock_s_;
    if (happened.dropped) showcase_.open(*happened.dropped);
    notices_.age(happened.elapsed_s);
    screenshots_.report(notices_);

    Wishes wishes = read_controls(settings_, showcase_, desktop_.full_screen());
    // A screenshot shows the scene alone.
    if (settings_.show_panel && !wishes.screenshot)
      draw_panel(settings_, showcase_, tracker_ ? &reading_ : nullptr, wishes);
    grant(wishes);
    ORIEL_CHECK(showcase_.update(desktop_.desk().pixels, happened.elapsed_s, notices_));
    if (showcase_.stage() != nullptr) desktop_.set_title(utf8(showcase_.shown().filename()) + " - Oriel");
    follow_viewer(wishes.hands, happened.elapsed_s);
    ORIEL_CHECK(show(wishes.screenshot, happened.elapsed_s));
    return !happened.quit && !wishes.quit;
  }

 private:
  [[nodiscard]] double interval_s() const {
    return std::max(desktop_.desk().refresh_s, job_.most_fps ? 1 / *job_.most_fps : 0);
  }

  void grant(Wishes& wishes) {
    if (wishes.toggle_full_screen) desktop_.set_full_screen(!desktop_.full_screen());
    if (wishes.click)
      showcase_.focus_on({.screen_m = now_.pane.size_m, .eye_m = now_.viewpoint.eye_m}, *wishes.click);
    if (wishes.screenshot && settings_.sight == Sight::camera) {
      notices_.tell("the camera's pictures are never saved");
      wishes.screenshot = false;
    }
    if (wishes.new_path) keys_ = {};
    if (wishes.keyframe && showcase_.panorama() != nullptr)
      keys_.add(showcase_.panorama()->last_key(), notices_);
    else if (wishes.keyframe && showcase_.stage() != nullptr)
      keys_.add({.screen_m = now_.pane.size_m, .eye_m = now_.viewpoint.eye_m},
                settings_.profile.viewing_distance_m,
                showcase_.photo() != nullptr ? &showcase_.photo()->placement() : nullptr, notices_);
    if (!wishes.save_profile) return;
    if (const Result<> saved = keep_eye_settings(); !saved) notices_.warn(saved.error().message);
  }

  /// Only these two, so that options given for one run do not become the user's profile.
  Result<> keep_eye_settings() {
    ORIEL_TRY(Profile profile, load_profile(job_.profile_file));
    profile.eye = settings_.profile.eye;
    profile.ipd_mm = settings_.profile.ipd_mm;
    const Path file = job_.profile_file.empty() ? default_profile_path() : job_.profile_file;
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

  void follow_viewer(const Hands& hands, double elapsed_s) {
    const Desk& desk = desktop_.desk();
    now_.monitor_m = monitor_size_m(desk, settings_.profile.screen_m);
    now_.pane = pane_of(desk, now_.monitor_m);
    now_.pixels = desk.pixels;
    const std::optional<Viewpoint> tracked = tracked_viewpoint();
    now_.viewpoint = steering_.step(hands, tracked, now_.pane, settings_.profile.viewing_distance_m,
                                    settings_.profile.ipd_mm.value_or(reading_.ipd_mm) / 1000,
                                    static_cast<float>(elapsed_s));
    now_.face_light = reading_.light;
    if (hands.pointer && job_.scene.model.gaze.target == GazeTarget::mouse) now_.pointer = hands.pointer;
    now_.time_s = showcase_.animated() ? now_.time_s + (settings_.paused ? 0 : elapsed_s) : 0;
    // Glasses keep time with the display. Frames that are slower on purpose can only alternate.
    now_.right_eyes_turn ^= job_.most_fps.has_value() || eye_changes(elapsed_s, desk.refresh_s);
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
    if (showcase_.stage() == nullptr) return desktop_.set_picture({}, {}).transform([] { return false; });
    const Order order = order_for(settings_, now_, showcase_.revision());
    const Result<bool> painted = painter_.paint(
        *showcase_.stage(), order, sharpest ? 1 : settings_.render_scale, clock_s_, interval_s());
    if (!painted) {
      notices_.warn(painted.error().message);
      if (painted.error().code == Errc::unavailable) showcase_.report_fault();
      return false;
    }
    if (*painted || was_camera)
      ORIEL_CHECK(desktop_.set_picture(painter_.picture(),
                                       {.width = now_.pixels.width, .height = now_.pixels.height}));
    const bool has_webcam = tracker_ && tracker_->picture();
    if (order.outside)
      draw_world_lines(*order.outside, now_,
                       has_webcam ? std::optional(camera_position_m(trackers_profile_)) : std::nullopt);
    return *painted;
  }

  void draw_captions(double elapsed_s) {
    draw_caption("notices", {0, 1}, notices_.lines());
    draw_caption("progress", vec2(0.5f), showcase_.progress());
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
    ORIEL_TRY(const bool changed, settings_.sight == Sight::camera ? show_camera() : show_scene(screenshot));
    if (screenshot) {
      ORIEL_TRY(Image<Rgba8> picture, desktop_.capture());
      screenshots_.save(std::move(picture));
      return {};
    }
    draw_captions(elapsed_s);
    // Dear ImGui takes a few frames to settle after a change, and the last must be shown too.
    const bool has_words = !notices_.lines().empty() || !showcase_.progress().empty() ||
                           settings_.show_timing || settings_.show_panel;
    if (changed || has_words || stirred_at_s_ == clock_s_) frames_owed_ = 3;
    if (frames_owed_ == 0) {
      desktop_.idle(interval_s());
      return {};
    }
    --frames_owed_;
    return desktop_.present();
  }

  const ViewJob& job_;
  Desktop& desktop_;
  std::optional<PoseSource> tracker_;
  Settings settings_;
  Notices notices_;
  Showcase showcase_;
  Steering steering_;
  Painter painter_;
  Screenshots screenshots_;
  KeyRecorder keys_;
  Situation now_;
  TrackingReading reading_;
  Profile trackers_profile_;
  bool tracker_absent_ = false;
  bool shows_camera_ = false;
  int frames_owed_ = 0;
  double clock_s_ = 0;
  double stirred_at_s_ = 0;  ///< When the user or the window system last did anything.
  double frame_s_ = 1 / 60.0;
};

Result<> run_frames(Viewer& viewer, std::optional<double> most_fps, const Monitor& monitor) {
  // The display's refresh sets the pace. This also keeps a display that has none from taking a whole core.
  constexpr double fastest_fps = 500;
  while (!monitor.cancelled()) {
    const Clock::time_point next = Clock::now() + lasting(1 / most_fps.value_or(fastest_fps));
    ORIEL_TRY(const bool open, viewer.frame());
    if (!open) break;
    std::this_thread::sleep_until(next);
  }
  return {};
}

}  // namespace

Result<> view(const ViewJob& job, const Monitor& monitor) {
  // What can be found wrong at once is, before any window appears.
  DesktopOptions options{.title = "Oriel", .size = job.size, .full_screen = job.full_screen};
  if (!is_model_name(job.scene.input)) {
    ORIEL_TRY(const DepthChoice photo, choose_depth(job.scene.input, job.scene.source, {}));
    if (!photo.picture.is_equirect) options.shape = photo.picture.region.size();
  }
  std::optional<PoseSource> tracker;
  if (job.tracking) {
    TrackingOptions tracking = *job.tracking;
    tracking.profile = job.settings.profile;
    ORIEL_TRY(tracker, PoseSource::open(tracking));
  }
  ORIEL_TRY(Desktop desktop, Desktop::open(options));

  Viewer viewer(job, desktop, std::move(tracker), monitor);
  const Result<> outcome = run_frames(viewer, job.most_fps, monitor);
  // A scene that is still loading takes a moment to stop, and nobody need watch that.
  desktop.hide();
  return outcome;
}

}  // namespace oriel::viewer
