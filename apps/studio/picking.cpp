#include "picking.hpp"

#include "view/subject.hpp"

namespace oriel::studio {

Result<vec2> point_on_subject(const Source& source, const Context& context) {
  constexpr int steps = 40;
  constexpr float depth_weight = 4;  // A quarter of the range of depth counts as much as the photo's width.
  ORIEL_TRY(const Subject subject, source.impl().subject(context));
  const ImageView<const float> depth = source.inverse_depth();
  const float span = std::max(summarise(depth).usual.span(), 1e-6f);
  const auto misfit = [&](vec2 point) {
    return glm::distance(point, subject.point) +
           depth_weight * std::abs(subject_at(depth, point).inverse_depth - subject.inverse_depth) / span;
  };
  std::vector points{subject.point};
  for (int y = 1; y < steps; ++y)
    for (int x = 1; x < steps; ++x) points.push_back(vec2(x, y) / float{steps});
  return std::ranges::min(points, {}, misfit);
}

Result<vec2> point_under(const Scene& scene, double time_s, vec2 share) {
  constexpr int side_px = 640;
  const ScenePlan& plan = scene.impl().plan;
  const Size size = size_in_shape(extent_of(plan.layout.picture), side_px);
  const FrameState state = plan.path.at(time_s, 0);
  Image<Rgba8> colour(size);
  Image<float> depth(size);
  ORIEL_CHECK(scene.impl().drawable->draw(state, {colour, depth}));

  const vec2 in_picture =
      0.5f + (share - 0.5f) * extent_of(plan.layout.view) / extent_of(plan.layout.picture);
  const glm::ivec2 pixel(glm::clamp(in_picture * extent_of(size), vec2(0), extent_of(size) - 1.0f));
  const Size photo = plan.source.size;
  const Lens lens = centred_lens(photo, focal_length_px(photo.width, plan.source.fov_deg));
  const vec2 photo_px =
      rays_of(view_of(state.camera, size), lens).through(vec2(pixel)).at(depth(pixel.x, pixel.y));
  return glm::clamp((photo_px + 0.5f) / extent_of(photo), 0.0f, 1.0f);
}

}  // namespace oriel::studio
