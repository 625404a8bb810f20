#include "logic/painter.hpp"

#include <chrono>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "engine/window_plan.hpp"

namespace oriel::viewer {
namespace {

/// Longer than the gap between a mouse's reports.
constexpr double rest_after_s = 0.15;

bool looks_the_same(const FrameRequest& a, const FrameRequest& b) {
  // For an eye, a twentieth of a millimetre.
  const auto close = [](vec3 p, vec3 q) { return glm::distance(p, q) < 5e-5f; };
  const auto both = [](const auto& p, const auto& q, const auto& same) {
    return p && q ? same(*p, *q) : !p && !q;
  };
  const auto same_light = [&](const KeyLight& p, const KeyLight& q) {
    return close(p.towards, q.towards) && close(p.colour, q.colour);
  };
  const Viewer& one = a.state.viewer;
  const Viewer& other = b.state.viewer;
  return a.revision == b.revision && a.pixels == b.pixels && a.pair == b.pair && a.effects == b.effects &&
         a.state.time_s == b.state.time_s && a.state.from_outside == b.state.from_outside &&
         close(a.state.camera.eye_m, b.state.camera.eye_m) && both(a.right_eye_m, b.right_eye_m, close) &&
         one.screen_m == other.screen_m && close(one.head_m, other.head_m) &&
         both(one.light, other.light, same_light) && one.pointer_m == other.pointer_m &&
         one.in_room == other.in_room && world_from_view(one.look) == world_from_view(other.look);
}

Result<Layout> layout_for(const Scene::Impl& scene, const FrameRequest& request, Size size) {
  LayoutOptions views = request.state.from_outside ? LayoutOptions() : scene.plan.options.layout;
  if (request.right_eye_m) views.arrangement = request.pair;
  return plan_layout(views, size, natural_size(scene.plan.source), /*video=*/false);
}

Result<> draw_request(const Scene::Impl& scene, const FrameRequest& request, const Layout& layout,
                      const RenderTarget& target) {
  const FrameState& state = request.state;
  const auto state_at = [&](float side, float /*frames*/) {
    if (side <= 0) return state;
    FrameState right = seen_by(state.viewer, *request.right_eye_m, state.time_s);
    right.side = -state.side;
    return right;
  };
  return draw_frame(scene.context, *scene.drawable, layout, request.effects, state_at, target);
}

}  // namespace

Result<bool> Painter::paint(const Scene::Impl& scene, const FrameRequest& request,
                            std::optional<float> fixed_scale, double now_s, double interval_s,
                            const std::optional<Outgoing>& outgoing) {
  const bool moving = !drawn_ || !looks_the_same(*drawn_, request);
  const float scale = fixed_scale.value_or(moving ? scales_.moving() : scales_.resting());
  if (!moving && (scale <= scale_ || (!fixed_scale && now_s - drawn_at_s_ < rest_after_s))) return false;

  // Noted first, so that a request that fails is not tried again and again.
  drawn_ = request;
  scale_ = scale;
  const glm::ivec2 size(glm::max(extent_of(request.pixels) * scale + 0.5f, 1.0f));
  const auto start = std::chrono::steady_clock::now();
  ORIEL_CHECK(draw(scene, request, outgoing, {.width = size.x, .height = size.y}));
  draw_s_ = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  drawn_at_s_ = now_s + draw_s_;
  if (moving && !fixed_scale) scales_.record(draw_s_, interval_s);
  return true;
}

Result<> Painter::draw(const Scene::Impl& scene, const FrameRequest& request,
                       const std::optional<Outgoing>& outgoing, Size size) {
  ORIEL_TRY(const Layout layout, layout_for(scene, request, size));
  if (picture_.size() != layout.frame) picture_ = Image<Rgba8>(layout.frame);
  const DrawShot arriving = std::bind_front(draw_request, std::cref(scene), request, layout);
  if (!outgoing) return arriving(picture_);

  const Scene::Impl& old = *outgoing->scene;
  ORIEL_TRY(const Layout old_layout, layout_for(old, outgoing->request, size));
  const InverseDepthRange depth = outgoing->cue.kind == TransitionKind::depth
                                      ? old.drawable->depth_scale(outgoing->request.state).range
                                      : InverseDepthRange();
  return draw_transition(host_, outgoing->cue, outgoing->progress,
                         std::bind_front(draw_request, std::cref(old), outgoing->request, old_layout), depth,
                         arriving, picture_);
}

}  // namespace oriel::viewer
