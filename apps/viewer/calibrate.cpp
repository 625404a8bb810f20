#include "calibrate.hpp"

#include <chrono>
#include <thread>

#include "core/formatted.hpp"
#include "live/tracking_files.hpp"
#include "ui/calibration_pages.hpp"
#include "ui/desktop.hpp"
#include "ui/overlays.hpp"

namespace oriel::viewer {
namespace {

/// Small, at the foot of the screen, so that the user can see that they are in it.
Result<> show_thumbnail(Desktop& desktop, const CameraPicture* picture) {
  if (picture == nullptr) return desktop.set_picture({}, {});
  const Size window = desktop.desk().pixels;
  Rect area = fitted(picture->pixels.size(), {.width = window.width, .height = window.height / 3});
  area.y = window.height - area.height - window.height / 20;
  draw_eye_marks(*picture, area);
  return desktop.set_picture(picture->pixels, area, true);
}

}  // namespace

Result<> calibrate(const PoseInput& options, const std::string& display, const Path& output,
                   const Monitor& monitor) {
  ORIEL_TRY(PoseSource tracker, PoseSource::open(options));
  ORIEL_TRY(Desktop desktop,
            Desktop::open({.title = "Calibrate - Oriel", .full_screen = true, .monitor = display}));
  Calibration calibration{.profile = options.profile};

  while (calibration.page != Page::done) {
    const auto soonest = PoseSource::Clock::now() + std::chrono::milliseconds(30);
    if (desktop.begin_frame().quit || monitor.cancelled() || calibration.page == Page::left)
      return fail(Errc::cancelled, "calibration was left before the end, so {} is unchanged", utf8(output));
    const Profile before = calibration.profile;
    draw_page(calibration, desktop.desk(), tracker.at(PoseSource::Clock::now()));
    if (calibration.profile != before) tracker.set_profile(calibration.profile);
    ORIEL_CHECK(
        show_thumbnail(desktop, calibration.page == Page::distance ? tracker.picture().get() : nullptr));
    ORIEL_CHECK(desktop.present());
    std::this_thread::sleep_until(soonest);
  }
  ORIEL_CHECK(save_profile(calibration.profile, output));
  monitor.note(formatted("saved {}", utf8(output)));
  return {};
}

}  // namespace oriel::viewer
