#include "ui/display_size.hpp"

#ifdef ORIEL_HAS_XRANDR
#include <X11/extensions/Xrandr.h>
#endif

namespace oriel::viewer {

#ifdef ORIEL_HAS_XRANDR
namespace {

/// For a display that gives no size, the server makes one up at 96 pixels to the inch.
bool has_made_up_size(Display* display, const XRRMonitorInfo& monitor) {
  if (monitor.automatic == 0 || monitor.noutput == 0) return false;
  XRRScreenResources* resources = XRRGetScreenResourcesCurrent(display, DefaultRootWindow(display));
  XRROutputInfo* output =
      resources != nullptr ? XRRGetOutputInfo(display, resources, monitor.outputs[0]) : nullptr;
  const bool made_up = output == nullptr || output->mm_width == 0;
  XRRFreeOutputInfo(output);
  XRRFreeScreenResources(resources);
  return made_up;
}

}  // namespace
#endif

std::optional<Size> x11_display_size_mm([[maybe_unused]] void* connection, [[maybe_unused]] Rect bounds) {
  std::optional<Size> size_mm;
#ifdef ORIEL_HAS_XRANDR
  auto* display = static_cast<Display*>(connection);
  int events = 0;
  int errors = 0;
  int major = 0;
  int minor = 0;
  // Monitors came with version 1.5, and asking an older server for them ends the program.
  if (display == nullptr || XRRQueryExtension(display, &events, &errors) == 0 ||
      XRRQueryVersion(display, &major, &minor) == 0 || 100 * major + minor < 105)
    return std::nullopt;
  int count = 0;
  XRRMonitorInfo* monitors = XRRGetMonitors(display, DefaultRootWindow(display), True, &count);
  if (monitors == nullptr) return std::nullopt;
  for (const XRRMonitorInfo& monitor : std::span(monitors, count))
    if (bounds == Rect{monitor.x, monitor.y, monitor.width, monitor.height} &&
        !has_made_up_size(display, monitor))
      size_mm = {.width = monitor.mwidth, .height = monitor.mheight};
  XRRFreeMonitors(monitors);
#endif
  return size_mm;
}

}  // namespace oriel::viewer
