#include "engine/retrace.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace oriel {
namespace {

/// Enough for a sway of five seconds at 30 frames a second, and fewer than the default encoder holds.
constexpr std::int64_t most_kept = 40;

bool depends_on_camera_alone(const Scene::Impl& scene) {
  const SceneOptions& options = scene.plan.options;
  return !scene.drawable->animated && options.keys.empty() && !options.window.trace &&
         options.effects.motion_blur == 0;
}

/// Whether they differ by no more than rounding.
bool are_alike(const FrameState& a, const FrameState& b) {
  const auto numbers = [](const FrameState& state) {
    const Camera& camera = state.camera;
    const vec3 head_m = state.viewer.head_m;
    return std::array{camera.eye_m.x,
                      camera.eye_m.y,
                      camera.eye_m.z,
                      camera.look.yaw_deg,
                      camera.look.pitch_deg,
                      camera.look.roll_deg,
                      camera.fov_deg,
                      camera.shear.x,
                      camera.shear.y,
                      camera.inverse_focus,
                      head_m.x,
                      head_m.y,
                      head_m.z};
  };
  return std::ranges::equal(numbers(a), numbers(b), [](float first, float second) {
    return std::abs(first - second) <= 1e-6f * std::abs(first) + 1e-9f;
  });
}

}  // namespace

Retracer::Retracer(const Scene::Impl& scene, const FrameTimes& times) : scene_(&scene), times_(times) {}

std::optional<std::int64_t> Retracer::next_like(std::int64_t index) {
  if (!depends_on_camera_alone(*scene_)) return std::nullopt;
  // The first frame that is kept on the way to a turn comes again last.
  const std::int64_t end = std::min(index + 2 * most_kept, times_.count);
  for (std::int64_t next = index + std::ssize(ahead_); next < end; ++next)
    ahead_.push_back(scene_->plan.path.at(times_.at(next), 0));
  const FrameState now = ahead_.front();
  ahead_.pop_front();
  const auto like =
      std::ranges::find_if(ahead_, [&](const FrameState& state) { return are_alike(now, state); });
  if (like == ahead_.end() || std::ssize(kept_) >= most_kept) return std::nullopt;
  return index + 1 + (like - ahead_.begin());
}

Result<> Retracer::write(std::int64_t index, double time_s, Sink& sink, const Monitor& monitor) {
  const auto due = kept_.extract(index);
  const std::optional<std::int64_t> again = next_like(index);
  Rewrite rewrite;
  if (due) {
    rewrite = due.mapped();
    ORIEL_CHECK(rewrite(time_s));
  } else {
    const RenderTarget frame = scene_->make_frame();
    ORIEL_CHECK(scene_->draw(time_s, times_.fps, frame, monitor));
    if (!again) return sink.write(frame, time_s);
    ORIEL_TRY(rewrite, sink.write_and_keep(frame, time_s));
  }
  if (again && rewrite) kept_[*again] = std::move(rewrite);
  return {};
}

}  // namespace oriel
