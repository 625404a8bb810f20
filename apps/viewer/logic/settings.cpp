#include "logic/settings.hpp"

#include <utility>

namespace oriel::viewer {

Order order_for(const Settings& settings, const Situation& now, int revision) {
  Order order{.moment = {.view = {.screen_m = now.pane.size_m, .eye_m = now.viewpoint.eye_m},
                         .time_s = now.time_s,
                         .viewer_m = now.viewpoint.eye_m,
                         .light = settings.follow_light ? now.face_light : std::nullopt},
              .pixels = now.pixels,
              .revision = revision};
  if (now.pointer) order.moment.pointer_m = (*now.pointer - 0.5f) * vec2(1, -1) * now.pane.size_m;
  if (settings.sight == Sight::world) {
    order.outside =
        onlooker(settings.orbit, now.pane, now.monitor_m, settings.profile.viewing_distance_m, now.pixels);
  } else if (settings.stereo != Stereo::off) {
    vec3 left_m = now.viewpoint.left_m;
    vec3 right_m = now.viewpoint.right_m;
    if (settings.swap_eyes) std::swap(left_m, right_m);
    order.moment.viewer_m = (left_m + right_m) / 2.0f;
    order.moment.view.eye_m = settings.stereo == Stereo::sequential && now.right_eyes_turn ? right_m : left_m;
    if (settings.stereo == Stereo::anaglyph) order.right_eye_m = right_m;
  }
  return order;
}

}  // namespace oriel::viewer
