// The scene is drawn once from its own camera. That picture and its depth are framed, focused and moved as
// any photo is, and the Gaussians are then drawn from the views that result.

#include "core/statistics.hpp"
#include "render/splat/flat_scene.hpp"
#include "source/gaussians/kinds.hpp"
#include "source/photo/photo_file.hpp"
#include "source/photo/resample.hpp"

namespace oriel {
namespace {

/// A photo's framing lets a little more than the photo show, so the Gaussians at its borders are mirrored
/// outwards.
void extend_borders(Gaussians& scene) {
  const GaussianPhoto& photo = *scene.photo;
  const vec2 border = extent_of(photo.size) / (2 * photo.focal_px);
  const float margin = 4 * unnoticed_margin * 2 * std::max(border.x, border.y);
  const std::size_t row = 3 * static_cast<std::size_t>(scene.harmonic_terms);
  for (int axis = 0; axis < 2; ++axis) {
    for (std::size_t i = 0, count = scene.items.size(); i < count; ++i) {
      Gaussian copy = scene.items[i];
      const float inset = border[axis] * copy.centre.z - std::abs(copy.centre[axis]);
      if (inset <= 0 || inset > margin * copy.centre.z) continue;
      copy.centre[axis] += std::copysign(2 * inset, copy.centre[axis]);
      scene.items.push_back(copy);
      for (std::size_t k = 0; k < row; ++k) scene.harmonics.push_back(scene.harmonics[i * row + k]);
    }
  }
}

/// What the scene looks like from its own camera.
struct GaussianSurvey {
  Lens lens;
  Image<Rgba8> colour;
  Image<float> inverse_depth;
  vec3 mean_colour{0};  ///< It stands out least in a gap.
  float near_m = 0;
};

Result<GaussianSurvey> survey_of(const Path& input, const std::shared_ptr<const Gaussians>& scene) {
  constexpr float stray_share = 0.001f;
  const GaussianPhoto& photo = *scene->photo;
  std::vector<float> distances_m;
  glm::dvec3 colour_sum(0);
  for (const Gaussian& item : scene->items) {
    if (item.centre.z <= 1e-6f) continue;
    distances_m.push_back(item.centre.z);
    colour_sum += glm::clamp(item.colour, 0.0f, 1.0f);
  }
  if (distances_m.empty())
    return fail(Errc::bad_file, "{}: has nothing in front of its camera; export it again", utf8(input));

  const Size size = survey_size(photo.size);
  GaussianSurvey survey{.lens = resized(centred_lens(photo.size, photo.focal_px), photo.size, size),
                        .colour = Image<Rgba8>(size),
                        .inverse_depth = Image<float>(size),
                        .mean_colour = colour_sum / static_cast<double>(distances_m.size()),
                        .near_m = least_spread * quantile(distances_m, stray_share)};
  GaussianView view = gaussian_view(View{.lens = survey.lens}, 0, survey.near_m, scene->upright);
  view.background = survey.mean_colour;
  ORIEL_CHECK(GaussianRenderer({}, scene).draw(view, {survey.colour, survey.inverse_depth}));
  // A gap is drawn as infinitely far, which would make every move too small.
  const float farthest = 1 / quantile(distances_m, 1 - stray_share);
  for (float& depth : survey.inverse_depth.pixels()) depth = std::max(depth, farthest);
  return survey;
}

class PhotoOfGaussians final : public GaussianSource {
 public:
  PhotoOfGaussians(const Path& input, const std::shared_ptr<const Gaussians>& gaussians,
                   GaussianSurvey survey)
      : GaussianSource(
            {.name = utf8(input),
             .kind = "photo of Gaussians",
             .traits = {.flat = true},
             .size = gaussians->photo->size,
             .fov_deg = fov_deg_of(extent_of(gaussians->photo->size).x / (2 * gaussians->photo->focal_px)),
             .files = {input}},
            gaussians),
        survey_(std::move(survey)),
        framed_(info, photo()) {}

  Result<> plan(ScenePlan& plan, const Context& context, const Monitor& monitor) const override {
    return framed_.plan(plan, context, monitor);
  }

  Result<std::unique_ptr<Drawable>> prepare(const ScenePlan& plan, const Context& context,
                                            const Monitor& monitor) const override {
    PhotoData data = photo();
    data.make_layers = [&](const ColourSource&, ImageView<const float> depth, const Coverage&,
                           const LayerOptions&, const Context&,
                           const Monitor&) { return layers(depth, plan, context, monitor); };
    return PhotoSource(info, std::move(data)).prepare(plan, context, monitor);
  }

  [[nodiscard]] ImageView<const float> inverse_depth() const override { return survey_.inverse_depth; }

  [[nodiscard]] std::optional<FilmedGaussians> filmed() const override {
    return FilmedGaussians{.photo = &framed_, .gap_colour = survey_.mean_colour};
  }

 private:
  [[nodiscard]] PhotoData photo() const {
    const auto read = [this](Size scaled, Rect crop) -> Result<Image<Rgba8>> {
      return resampled_colour(survey_.colour, scaled, crop);
    };
    return with_faces({.size = info.size,
                       .fov_deg = info.fov_deg,
                       .inverse_depth = survey_.inverse_depth.clone(),
                       .colours = {.read = read}});
  }

  /// The survey stands in for the layers, where their range of depth or their place in the room is wanted.
  [[nodiscard]] Result<PhotoLayers> layers(ImageView<const float> depth, const ScenePlan& plan,
                                           const Context& context, const Monitor& monitor) const {
    const Size size = survey_.colour.size();
    auto flat = std::make_unique<LayeredImage>();
    ORIEL_CHECK(flatten(survey_.colour, depth,
                        {.scaled = size, .crop = {0, 0, size.width, size.height}, .lens = survey_.lens},
                        *flat));
    ORIEL_TRY(GaussianRenderer loaded,
              load_gaussians(scene, vec3(0, 0, -1) * scene->upright, plan, context, monitor));
    // A window counts depth from the farthest point.
    const float zero = plan.in_window ? summarise(survey_.inverse_depth).all.farthest : 0;
    const auto draw = [renderer = std::make_shared<GaussianRenderer>(std::move(loaded)), zero,
                       near_m = survey_.near_m, background = survey_.mean_colour,
                       upright = scene->upright](const View& view, const RenderTarget& target) {
      GaussianView seen = gaussian_view(view, zero, near_m, upright);
      seen.background = background;
      return renderer->draw(seen, target);
    };
    return PhotoLayers{.scene = std::move(flat), .draw = draw};
  }

  GaussianSurvey survey_;
  PhotoSource framed_;
};

}  // namespace

Result<Source> photo_of_gaussians(const Path& input, Gaussians scene) {
  extend_borders(scene);
  const auto shared = std::make_shared<const Gaussians>(std::move(scene));
  ORIEL_TRY(GaussianSurvey survey, survey_of(input, shared));
  return Source(std::make_shared<PhotoOfGaussians>(input, shared, std::move(survey)));
}

}  // namespace oriel
