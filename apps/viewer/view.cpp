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
#include "logic/audience.hpp"
#include "logic/frame_pipe.hpp"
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
  LiveWindow(const Job& job, std::optional<Show> show, const Profile& profile, Desktop& desktop,
             std::optional<PoseSource> tracker, Remote remote, const Monitor& monitor)
      : job_(job),
        desktop_(desktop),
        audience_(std::move(tracker)),
        remote_(std::move(remote)),
        settings_{job.viewer, profile},
        notices_(monitor),
        scenes_(job, area().size(), std::move(show)) {
    notices_.hint("P: settings and keys");
    if (!job.output.empty()) pipe_.emplace(area().size(), job.viewer.most_fps.value_or(default_fps));
  }

  /// Returns false when it is time to close.
  Result<bool> frame() {
    const WindowEvents events = desktop_.begin_frame();
    clock_s_ += events.elapsed_s;
    if (events.any) stirred_at_s_ = clock_s_;
    if (events.dropped && !settings_.kiosk) scenes_.open(*events.dropped);
    notices_.age(events.elapsed_s);
    screenshots_.report(notices_);
    if (pipe_) pipe_->report(notices_);

    settings_.full_screen = desktop_.full_screen();
    remote_.listen(settings_, scenes_, events.elapsed_s, notices_);
    UserActions actions = read_controls(settings_, scenes_, desktop_.full_screen());
    // A screenshot shows the scene alone.
    if (settings_.show_panel && !actions.screenshot)
      draw_panel(settings_, scenes_, audience_.reading(), actions);
    act_on(actions);
    const Pace pace = settings_.paused ? Pace::pause : settings_.hold ? Pace::hold : Pace::play;
    ORIEL_CHECK(scenes_.update(area().size(), events.elapsed_s, notices_, pace));
    if (scenes_.scene() != nullptr) desktop_.set_title(utf8(scenes_.shown().filename()) + " - Oriel");
    follow_viewer(actions.manual, events.elapsed_s);
    ORIEL_CHECK(show(actions.screenshot, events.elapsed_s));
    // A window manager's keys for closing are locked too.
    return !actions.quit && (!events.quit || settings_.kiosk);
  }

  [[nodiscard]] std::optional<double> most_fps() const { return settings_.most_fps; }

 private:
  [[nodiscard]] Rect area() const { return scene_area(desktop_.desk().pixels, job_.scene.layout.aspect); }

  [[nodiscard]] double interval_s() const {
    return std::max(desktop_.desk().refresh_s, most_fps() ? 1 / *most_fps() : 0);
  }

  void act_on(UserActions& actions) {
    desktop_.set_full_screen(settings_.full_screen != actions.toggle_full_screen);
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

  void follow_viewer(const ManualInput& manual, double elapsed_s) {
    constexpr double pointer_stays_s = 3;
    const Desk& desk = desktop_.desk();
    now_.monitor_m = monitor_size_m(desk, settings_.profile.screen_m);
    now_.pane = pane_of(desk, now_.monitor_m);
    now_.pane.in_room =
        glass_of(settings_.screen_pose, now_.pane.centre_m, settings_.profile.viewing_distance_m);
    now_.pixels = desk.pixels;
    const double ahead_s = std::min(painter_.draw_s(), 0.1) + desk.refresh_s;
    audience_.track(settings_, now_, Clock::now() + lasting(ahead_s), notices_);
    audience_.steer(settings_, manual, remote_, scenes_, elapsed_s, now_);
    remote_.report(audience_.present(), moved_by(now_.pane.room_from_pane(), now_.viewpoint.eye_m), scenes_);
    if (manual.pointer) pointer_ = manual.pointer;
    now_.time_s = scenes_.time_s();
    // Glasses keep time with the display. Frames that are slower on purpose can only alternate.
    now_.right_eyes_turn ^= most_fps().has_value() || eye_changes(elapsed_s, desk.refresh_s);
    desktop_.show_pointer(!settings_.kiosk &&
                          (clock_s_ - stirred_at_s_ < pointer_stays_s || settings_.show_panel));
  }

  [[nodiscard]] FrameRequest request_for(const Scene::Impl& scene, const Viewer& viewer,
                                         double time_s) const {
    RoomState now = now_;
    now.time_s = time_s;
    if (scene.plan.options.gaze.target == GazeTarget::mouse) now.pointer = pointer_;
    FrameRequest request = frame_request(settings_, now, scene, viewer, scenes_.revision());
    if (!request.state.from_outside) request.effects = remote_.adjusted(request.effects);
    return request;
  }

  [[nodiscard]] std::optional<Outgoing> outgoing() const {
    return scenes_.leaving().transform([&](const SceneSwitcher::Leaving& leaving) {
      return Outgoing{.scene = &leaving.scene.impl(),
                      .request = request_for(leaving.scene.impl(), leaving.viewer, leaving.time_s),
                      .cue = leaving.cue,
                      .progress = static_cast<float>(leaving.past_s / leaving.cue.transition_s)};
    });
  }

  // These two return whether the picture has changed.

  Result<bool> show_camera() {
    const std::shared_ptr<const CameraPicture> picture = audience_.picture();
    const Rect area = picture ? fitted(picture->pixels.size(), now_.pixels) : Rect{};
    ORIEL_CHECK(
        desktop_.set_picture(picture ? picture->pixels.view() : ImageView<const Rgba8>(), area, true));
    if (picture) draw_eye_marks(*picture, area);
    if (!picture) draw_caption("empty", vec2(0.5f), "There is no camera picture. 1 goes back to the scene.");
    if (audience_.reading() != nullptr) draw_caption("tracking", {1, 1}, describe(*audience_.reading()));
    shows_camera_ = true;
    return true;
  }

  Result<bool> show_scene(bool sharpest) {
    const bool was_camera = std::exchange(shows_camera_, false);
    if (scenes_.scene() == nullptr) return desktop_.set_picture({}, {}).transform([] { return false; });
    const FrameRequest request = request_for(*scenes_.scene(), scenes_.viewer(), now_.time_s);
    const Result<bool> painted = painter_.paint(
        *scenes_.scene(), request, sharpest ? 1 : settings_.render_scale, clock_s_, interval_s(), outgoing());
    if (!painted) {
      notices_.warn(painted.error().message);
      if (painted.error().code == Errc::unavailable) scenes_.report_fault();
      return false;
    }
    if (*painted || was_camera)
      ORIEL_CHECK(desktop_.set_picture(painter_.picture(), fitted(request.pixels, now_.pixels)));
    if (*painted && pipe_) pipe_->offer(painter_.picture());
    if (request.state.from_outside) draw_world_lines(request.state.camera, now_, audience_.webcam_m());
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
    if (const TrackingReading* reading = audience_.reading(); reading != nullptr && reading->pose.found)
      text += formatted("\ntrack   {:5.1f} ms\nlatency {:5.1f} ms", 1000 * reading->work_s,
                        1000 * reading->latency_s);
    draw_caption("timing", {1, 0}, text);
  }

  Result<> show(bool screenshot, double elapsed_s) {
    if (!desktop_.visible() && !pipe_) {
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
    if (!settings_.kiosk) draw_captions(elapsed_s);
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
  Audience audience_;
  Remote remote_;
  Settings settings_;
  Notices notices_;
  SceneSwitcher scenes_;
  Painter painter_;
  Screenshots screenshots_;
  KeyRecorder keys_;
  std::optional<FramePipe> pipe_;
  RoomState now_;
  std::optional<vec2> pointer_;  ///< Where it last moved to.
  bool shows_camera_ = false;
  int frames_owed_ = 0;
  double clock_s_ = 0;
  double stirred_at_s_ = 0;  ///< When the user or the window system last did anything.
  double frame_s_ = 1 / 60.0;
};

Result<> run_frames(LiveWindow& window, const Monitor& monitor) {
  // The display's refresh sets the pace. This also keeps a display that has none from taking a whole core.
  constexpr double fastest_fps = 500;
  while (!monitor.cancelled()) {
    const Clock::time_point next = Clock::now() + lasting(1 / window.most_fps().value_or(fastest_fps));
    ORIEL_TRY(const bool open, window.frame());
    if (!open) break;
    std::this_thread::sleep_until(next);
  }
  return {};
}

Result<DesktopOptions> desktop_options(const Job& job, bool is_show) {
  const ViewerOptions& viewer = job.viewer;
  DesktopOptions options{.title = "Oriel",
                         .size = job.scene.size,
                         .full_screen = viewer.full_screen || (viewer.kiosk && !job.scene.size),
                         .monitor = viewer.monitor};
  if (!is_show) {
    ORIEL_TRY(const std::optional<SourceSurvey> survey, survey_source(job.inputs.front(), job.load, {}));
    if (survey && !survey->depth.picture.is_equirect) options.shape = survey->depth.picture.region.size();
  }
  if (job.scene.layout.aspect)
    options.shape =
        scene_area({limits::window_side_px, limits::window_side_px}, job.scene.layout.aspect).size();
  return options;
}

/// Lengths that dwarf the viewer's distance were most likely typed in centimetres.
void warn_of_units(const Job& job, const Profile& profile, const Monitor& monitor) {
  const float most_m = 15 * profile.viewing_distance_m;
  const auto check = [&](std::string_view what, float length_m) {
    if (length_m > most_m)
      monitor.warn(formatted("{} {:.3g} m, for a viewer {:.3g} m away; lengths are in metres", what, length_m,
                             profile.viewing_distance_m));
  };
  if (const std::optional<Vec2>& size = job.tracking.monitor_m) check("--screen gives a width of", size->x);
  if (const std::optional<ScreenPose>& pose = job.viewer.screen_pose)
    check("--screen-pose moves the monitor by",
          std::hypot(pose->centre_m.x, pose->centre_m.y, pose->centre_m.z));
}

}  // namespace

Result<> view(const Job& job, const Monitor& monitor) {
  // What can be found wrong at once is, before any window appears.
  const std::optional<Size> size = job.scene.size;
  if (size && std::max(size->width, size->height) > limits::window_side_px)
    return fail(Errc::bad_option, "a window is at most {} px a side; give a smaller --size",
                limits::window_side_px);
  ORIEL_CHECK(check_options(job, command::view));
  std::optional<Show> show;
  if (is_show(job)) {
    ORIEL_TRY(show, Show::open(job, monitor));
  }
  ORIEL_TRY(Job whole, with_path_read(show ? show->whole() : job));
  ORIEL_TRY(const PoseInput input, pose_input_of(whole));
  if (whole.inputs.empty()) whole.inputs = {builtin_names().front()};
  whole.scene.window.viewing_distance_m = input.profile.viewing_distance_m;
  ORIEL_TRY(const DesktopOptions options, desktop_options(whole, show.has_value()));
  ORIEL_TRY(Remote remote, Remote::open(whole, monitor));

  std::optional<PoseSource> tracker;
  if (input.input != "mouse") {
    ORIEL_TRY(tracker, PoseSource::open(input));
  } else if (!input.send_to.empty()) {
    monitor.warn("--opentrack-out has no effect with --track mouse");
  }
  if (job.viewer.hold && !show) monitor.warn("--hold has no effect on one scene");
  if (job.viewer.head_turn != 0 && !input.input.starts_with("opentrack"))
    monitor.warn("--head-turn has no effect without --track opentrack");
  warn_of_units(job, input.profile, monitor);
  ORIEL_TRY(Desktop desktop, Desktop::open(options));
  if (job.viewer.screen_pose) {
    const vec2 glass_m =
        pane_of(desktop.desk(), monitor_size_m(desktop.desk(), input.profile.screen_m)).size_m;
    whole.scene.window.screen_m = {glass_m.x, glass_m.y};
  }
  LiveWindow window(whole, std::move(show), input.profile, desktop, std::move(tracker), std::move(remote),
                    monitor);
  const Result<> outcome = run_frames(window, monitor);
  // A scene that is still loading takes a moment to stop, and nobody need watch that.
  desktop.hide();
  return outcome;
}

}  // namespace oriel::viewer
