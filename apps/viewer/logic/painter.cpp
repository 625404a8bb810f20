#include "logic/painter.hpp"

#include <chrono>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "logic/stereo.hpp"

namespace oriel::viewer {
namespace {

/// Longer than the gap between a mouse's reports.
constexpr double rest_after_s = 0.15;

bool looks_the_same(const Order& a, const Order& b) {
  // For an eye, a twentieth of a millimetre.
  const auto close = [](vec3 p, vec3 q) { return glm::distance(p, q) < 5e-5f; };
  const auto both = [](const auto& p, const auto& q, const auto& same) {
    return p && q ? same(*p, *q) : !p && !q;
  };
  const auto same_light = [&](const KeyLight& p, const KeyLight& q) {
    return close(p.towards, q.towards) && close(p.colour, q.colour);
  };
  const auto same_camera = [](const Camera& p, const Camera& q) {
    return p.clip_from_world == q.clip_from_world;
  };
  return a.revision == b.revision && a.pixels == b.pixels && a.moment.time_s == b.moment.time_s &&
         a.moment.view.screen_m == b.moment.view.screen_m &&
         close(a.moment.view.eye_m, b.moment.view.eye_m) && close(a.moment.viewer_m, b.moment.viewer_m) &&
         both(a.right_eye_m, b.right_eye_m, close) && both(a.moment.light, b.moment.light, same_light) &&
         a.moment.pointer_m == b.moment.pointer_m && both(a.outside, b.outside, same_camera);
}

}  // namespace

Result<bool> Painter::paint(Stage& stage, const Order& order, std::optional<float> fixed_scale, double now_s,
                            double interval_s) {
  const bool moving = !drawn_ || !looks_the_same(*drawn_, order);
  const float scale = fixed_scale.value_or(moving ? scales_.moving() : scales_.resting());
  if (!moving && (scale <= scale_ || (!fixed_scale && now_s - drawn_at_s_ < rest_after_s))) return false;

  // Noted first, so that an order that fails is not tried again and again.
  drawn_ = order;
  scale_ = scale;
  const glm::ivec2 size(glm::max(extent_of(order.pixels) * scale + 0.5f, 1.0f));
  const auto start = std::chrono::steady_clock::now();
  ORIEL_CHECK(draw(stage, order, {.width = size.x, .height = size.y}));
  draw_s_ = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  drawn_at_s_ = now_s + draw_s_;
  if (moving && !fixed_scale) scales_.record(draw_s_, interval_s);
  return true;
}

Result<> Painter::draw(Stage& stage, const Order& order, Size size) {
  if (picture_.size() != size) picture_ = Image<Rgba8>(size);
  if (order.outside) return stage.draw_from_outside(order.moment, *order.outside, picture_);
  ORIEL_CHECK(stage.draw(order.moment, picture_));
  if (!order.right_eye_m) return {};

  if (right_.size() != size) right_ = Image<Rgba8>(size);
  Moment moment = order.moment;
  moment.view.eye_m = *order.right_eye_m;
  ORIEL_CHECK(stage.draw(moment, right_));
  merge_anaglyph(picture_, right_);
  return {};
}

}  // namespace oriel::viewer
