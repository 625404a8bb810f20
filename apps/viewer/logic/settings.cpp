#include "logic/settings.hpp"

#include <algorithm>
#include <cmath>

#include "engine/window_plan.hpp"

namespace oriel::viewer {

Rect scene_area(Size window, std::optional<float> aspect) {
  constexpr int fine_px = 10'000;  // Only the shape counts.
  return fitted(aspect ? size_in_shape({*aspect, 1}, fine_px) : window, window);
}

FrameRequest frame_request(const Settings& settings, const RoomState& now, const Scene::Impl& scene,
                           Viewer adjusted, int revision) {
  const ScenePlan& plan = scene.plan;
  // The path and a video each begin again at their end.
  const double path_s = std::fmod(now.time_s, plan.path.duration_s);
  const double scene_s = plan.source.timeline ? path_s : scene.drawable->animated ? now.time_s : 0;
  const vec3 led_m = plan.path.at(path_s, 0).viewer.head_m;
  adjusted.in_room = now.pane.in_room;
  const auto led = [&](vec3 eye_m) {
    if (adjusted.in_room && plan.source.traits.flat)
      eye_m = squared_up(eye_m, *adjusted.in_room, viewing_distance_m(plan.options));
    return vec3(vec2(eye_m) + vec2(led_m), eye_m.z * (led_m.z / viewing_distance_m(plan.options)));
  };

  // The glass is only what the picture covers.
  const Size area = scene_area(now.pixels, plan.options.layout.aspect).size();
  const Size picture = plan_layout(plan.options.layout, area, natural_size(plan.source), false)->picture;
  adjusted.screen_m = now.pane.size_m * extent_of(picture) / extent_of(now.pixels);
  adjusted.head_m = led(now.viewpoint.eye_m);
  if (Look& look = adjusted.look; plan.source.traits.sphere && settings.head_turn != 0) {
    look.yaw_deg += settings.head_turn * now.head.yaw_deg;
    look.pitch_deg = std::clamp(look.pitch_deg + settings.head_turn * now.head.pitch_deg, -90.0f, 90.0f);
  }
  if (settings.follow_light) adjusted.light = now.face_light;
  if (now.pointer) adjusted.pointer_m = (*now.pointer - 0.5f) * vec2(1, -1) * now.pane.size_m;

  if (settings.mode == ViewerMode::world) {
    const Camera camera =
        onlooker(settings.orbit, now.pane, now.monitor_m, settings.profile.viewing_distance_m, now.pixels);
    return {.state = {.camera = camera, .time_s = scene_s, .viewer = adjusted, .from_outside = true},
            .pixels = now.pixels,
            .revision = revision};
  }
  FrameRequest request{.effects = scene.effects_at(path_s), .pixels = area, .revision = revision};
  vec3 eye_m = adjusted.head_m;
  float side = 0;
  if (settings.stereo != ViewerStereo::off) {
    vec3 left_m = led(now.viewpoint.left_m);
    vec3 right_m = led(now.viewpoint.right_m);
    if (settings.swap_eyes) std::swap(left_m, right_m);
    adjusted.head_m = (left_m + right_m) / 2.0f;
    const bool is_second = settings.stereo == ViewerStereo::sequential && now.right_eyes_turn;
    eye_m = is_second ? right_m : left_m;
    side = is_second != settings.swap_eyes ? 0.5f : -0.5f;
    if (settings.stereo != ViewerStereo::sequential) request.right_eye_m = right_m;
    if (settings.stereo == ViewerStereo::side_by_side) request.pair = Arrangement::half_side_by_side;
  }
  request.state = seen_by(adjusted, eye_m, scene_s);
  request.state.side = side;
  return request;
}

bool eye_changes(double elapsed_s, double refresh_s) {
  return std::max(1L, std::lround(elapsed_s / refresh_s)) % 2 == 1;
}

}  // namespace oriel::viewer
