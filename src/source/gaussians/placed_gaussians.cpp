#include "scene/by_hand.hpp"
#include "scene/room.hpp"
#include "source/gaussians/kinds.hpp"

namespace oriel {
namespace {

class PlacedGaussiansDrawable final : public Drawable {
 public:
  PlacedGaussiansDrawable(GaussianRenderer renderer, GaussianPlacement placement, Rgba8 background)
      : renderer_(std::move(renderer)),
        placement_(std::move(placement)),
        background_(vec3(background.r, background.g, background.b) / 255.0f) {}

  Result<> draw(const FrameState& at_glass, const RenderTarget& target) override {
    const FrameState state = seen_in_room(at_glass);
    const mat4 world_from_scene = placement_.world_from_turned(state.viewer.screen_m) * mat4(placement_.turn);
    GaussianView view = gaussian_view(clip_from_world(state.camera, target.size()), state.camera.eye_m,
                                      world_from_scene, target.size());
    view.background = background_;
    // Each new direction costs a sort, so that of a camera that turns is rounded to one of 26.
    const vec3 ahead = -world_from_view(state.camera.look)[2];
    const vec3 lengths = glm::abs(ahead);
    view.forward = placement_.in_scene(glm::round(ahead / std::max({lengths.x, lengths.y, lengths.z})));
    return renderer_.draw(view, target);
  }

  [[nodiscard]] DepthScale depth_scale(const FrameState& at_glass) const override {
    const FrameState state = seen_in_room(at_glass);
    // The box may reach past the eye, so nothing counts as nearer than half way to the glass.
    const float least_m = glm::length(state.camera.eye_m) / 2;
    const mat4 clip =
        clip_from_world(state.camera, {1, 1}) * placement_.world_from_turned(state.viewer.screen_m);
    InverseDepthRange range{.farthest = 1 / least_m};
    for (int i = 0; i < 8; ++i) {
      const float w = 1 / std::max(least_m, (clip * vec4(placement_.bounds.corner(i), 1)).w);
      range = {.farthest = std::min(range.farthest, w), .nearest = std::max(range.nearest, w)};
    }
    return {.range = range, .focus = state.camera.inverse_focus};
  }

 private:
  GaussianRenderer renderer_;
  GaussianPlacement placement_;
  vec3 background_;
};

class PlacedGaussians final : public GaussianSource {
 public:
  PlacedGaussians(const Path& input, Gaussians gaussians)
      : GaussianSource(
            {.name = utf8(input), .kind = "scene of Gaussians", .traits = {.placed = true}, .files = {input}},
            std::make_shared<const Gaussians>(std::move(gaussians))) {}

  [[nodiscard]] Result<std::unique_ptr<Drawable>> prepare(const ScenePlan& plan, const Context& context,
                                                          const Monitor& monitor) const override {
    const ModelOptions& options = plan.options.model;
    ORIEL_TRY(const GaussianPlacement placement, place_gaussians(*this, options));
    ORIEL_TRY(GaussianRenderer renderer,
              load_gaussians(scene, placement.in_scene({0, 0, -1}), plan, context, monitor));
    return std::make_unique<PlacedGaussiansDrawable>(std::move(renderer), placement,
                                                     options.background.value_or(Rgba8()));
  }
};

}  // namespace

// A capture brings its own surroundings, so it takes the space of a model's box but not its walls or floor.
mat4 GaussianPlacement::world_from_turned(vec2 glass_m) const {
  if (options.place == Placement::as_is) return moved_by_hand(options, mat4(1), vec3(0));
  const mat4 fitted = fitted_into(Room{.glass_m = glass_m}, bounds);
  return moved_by_hand(options, shapes::moved({0, -(fitted * vec4(bounds.centre(), 1)).y, 0}) * fitted,
                       bounds.centre());
}

Result<GaussianPlacement> place_gaussians(const GaussianSource& source, const ModelOptions& options) {
  if (options.place == Placement::bust)
    return fail(Errc::bad_option,
                "{}: --place bust goes by a model's head, and Gaussians have none; leave it out",
                source.info.name);
  const mat3 turn = mat3(turned_by_hand(options)) * source.scene->upright;
  const auto [least, most] = bounds_without_strays(source.scene->items, turn);
  return GaussianPlacement{.turn = turn, .bounds = {least, most}, .options = options};
}

Source placed_gaussians(const Path& input, Gaussians scene) {
  return Source(std::make_shared<PlacedGaussians>(input, std::move(scene)));
}

}  // namespace oriel
