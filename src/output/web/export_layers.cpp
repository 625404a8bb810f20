#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_transform.hpp>
#include <numbers>
#include <ranges>

#include "io/image/encode.hpp"
#include "io/web/first_view.hpp"
#include "io/web/layer_model.hpp"
#include "output/web/export_portrait.hpp"
#include "output/web/export_scene.hpp"
#include "prepare/mesher.hpp"
#include "source/depth/sphere_placement.hpp"
#include "source/panorama/panorama_layers.hpp"
#include "view/composition.hpp"
#include "view/layout.hpp"
#include "view/sphere_window.hpp"

namespace oriel {
namespace {

/// The player's `nominalWidthM`.
constexpr float exported_glass_m = 0.5f;
constexpr float most_exported_reach_m = 0.5f;

/// The photo's own size, or its shape with as many pixels as a 1080p frame.
Size default_view(Size photo) {
  const double scale = std::min(1.0, std::sqrt(1920.0 * 1080 / static_cast<double>(photo.area())));
  return size_in_shape(extent_of(photo), static_cast<int>(scale * std::max(photo.width, photo.height)));
}

/// How the glass, enlarged by `zoom`, lies in pages of many shapes. The player goes between them.
std::vector<CoverPosition> cover_positions(const PhotoInWindow& placed, vec2 glass_m, float zoom) {
  constexpr int shapes_per_doubling = 8;
  constexpr int most_doublings = 2;  // From 1:4 to 4:1.
  PhotoInWindow covering = placed;
  covering.zoom *= zoom;
  std::vector<CoverPosition> positions;
  for (int i = -most_doublings * shapes_per_doubling; i <= most_doublings * shapes_per_doubling; ++i) {
    const vec2 page(std::exp2(static_cast<float>(i) / shapes_per_doubling), 1);
    // Both are shares of the glass.
    const vec2 slide = (shown_centre(covering, page) - shown_centre(placed, glass_m)) * placed.zoom;
    const vec2 spare = 1.0f - crop_size(placed.photo.size, page, zoom).share();
    positions.push_back(
        {.aspect = page.x, .position = glm::clamp(0.5f + slide / glm::max(spare, 1e-3f), 0.0f, 1.0f)});
  }
  return positions;
}

/// Adds the parts of the eyes to the model, if there are any that can follow.
void add_portrait(const Portrait& portrait, const PhotoInWindow& placed, vec2 glass_m,
                  const GazeOptions& gaze, Model3d& model, GlbOptions& options) {
  if (!portrait.has_eyes()) return;
  const auto first_image = static_cast<int>(model.images.size());
  GlbJson& json = options.extras["oriel"]["portrait"] = gaze_target_json(gaze);
  json["people"] = people_json(portrait, placed, glass_m, model.images);
  for (int image = first_image; image < std::ssize(model.images); ++image)
    options.lossless_images.insert(image);
}

void add_sphere(const SphereScene& scene, Model3d& model, GlbOptions& options) {
  for (const Chart& chart : scene.charts) {
    const auto place = [&](vec2 texel, float inverse_depth) {
      return direction_of(chart.grid.angles_at(texel)) * distance_within_sky(inverse_depth, exported_sky_m);
    };
    add_layer_stack({.size = chart.size,
                     .colour = chart.colour,
                     .mesh = &chart.mesh,
                     .depth = chart.depth,
                     .shift_px_m = mesh_error_px / scene.depth_error,
                     .world_from_camera = mat4(chart.world_from_chart),
                     .place = place,
                     .on_sphere = true},
                    model, options);
  }
}

Result<Poster> panorama_poster(const PanoramaData& panorama, const FirstView& first, const Monitor& monitor) {
  Image<Rgba8> picture(size_in_shape(first.half_tangents, poster_px));
  const float px_per_rad = extent_of(picture.size()).x / (2 * first.half_tangents.x);
  ORIEL_TRY(const DrawSphere draw,
            load_panorama(panorama.rgbd, 0, {.px_per_rad = px_per_rad},
                          {.render = {.method = Method::shift}, .backend = Backend::cpu}, panorama.models, {},
                          monitor));
  ORIEL_CHECK(draw({.look = first.look, .fov_deg = fov_deg_of(first.half_tangents.x)}, picture));
  ORIEL_TRY(std::string jpeg, encode_image(picture, WebImage::jpeg, poster_quality));
  return Poster{.jpeg = std::move(jpeg),
                .aspect = first.half_tangents.x / first.half_tangents.y,
                .always_covers = true};
}

}  // namespace

Result<PhotoOnPage> put_on_page(const PhotoSource& source, const Job& job, const Context& context) {
  const vec2 glass_m = exported_glass_m * extent_of(source.info.size) / extent_of(source.info.size).x;
  Image<float> relief;
  ORIEL_TRY(PhotoInWindow placed, source.place({.options = job.scene}, relief, context));
  // The file holds the whole photo. The player hides the borders only where it crops anyway.
  placed.zoom = job.scene.zoom.value_or(1);
  ORIEL_TRY(const float cover_zoom, job.scene.zoom ? 1.0f : zoom_for_budget(placed, relief));
  Poster poster{.aspect = glass_m.x / glass_m.y,
                .cover_zoom = cover_zoom,
                .cover_positions = cover_positions(placed, glass_m, cover_zoom)};
  GlbJson extras{{"version", export_format_version},
                 {"kind", "photo"},
                 {"glass", json_numbers(glass_m)},
                 {"restM", placed.viewing_distance_m},
                 {"widthsPerM", parallax_per_m(placed, glass_m)},
                 {"coverZoom", cover_zoom}};
  for (const auto& [aspect, position] : poster.cover_positions)
    extras["coverPositions"].push_back({{"aspect", aspect}, {"position", json_numbers(position)}});
  return PhotoOnPage{.placed = std::move(placed),
                     .relief = std::move(relief),
                     .glass_m = glass_m,
                     .poster = std::move(poster),
                     .extras = std::move(extras)};
}

Result<ExportedScene> export_photo(const PhotoSource& source, const Job& job, const Monitor& monitor) {
  const Context context;
  const PhotoData& photo = source.photo;
  const Size frame = job.scene.size.value_or(default_view(source.info.size));
  ORIEL_TRY(const PhotoOnPage page, put_on_page(source, job, context));
  const PhotoInWindow& placed = page.placed;
  const vec2 glass_m = page.glass_m;
  ORIEL_TRY(const Coverage coverage, coverage_for_budget(placed, frame));
  LayerOptions on_cpu = layer_options(job.scene);
  on_cpu.backend = Backend::cpu;
  ORIEL_TRY(const PhotoLayers layers,
            photo.make_layers(photo.colours, page.relief, coverage, on_cpu, context, monitor));
  const LayeredImage& scene = *layers.scene;
  const float shift_px_m = std::max(coverage.shift_px_m, 1.0f);
  const LayerMesh mesh = mesh_layers(scene, {.shift_px_m = shift_px_m});

  const vec3 rest_m(0, 0, placed.viewing_distance_m);
  const auto place = [&](vec2 texel, float relief) {
    return place_in_room(placed, glass_m, same_pixel(scene.lens, placed.photo.lens, texel), relief) - rest_m;
  };
  GlbOptions options{.extras = {{"oriel", page.extras}},
                     .webp = true,
                     .quality = job.page.quality,
                     .camera = perspective_json(glass_m.y / 2 / rest_m.z, glass_m.x / glass_m.y),
                     .camera_at = rest_m};
  Model3d model;
  add_layer_stack({.size = scene.size,
                   .colour = scene.colour,
                   .mesh = &mesh,
                   .depth = scene.depth,
                   .shift_px_m = shift_px_m,
                   .world_from_camera = glm::translate(mat4(1), rest_m),
                   .place = place},
                  model, options);
  if (job.scene.gaze.is_asked_for()) {
    ORIEL_TRY(const Portrait portrait, Portrait::find(photo, page.relief, scene, job.scene.gaze, monitor));
    add_portrait(portrait, placed, glass_m, job.scene.gaze, model, options);
  }

  ExportedScene exported{.poster = page.poster};
  ORIEL_TRY(exported.glb, to_glb(model, options));
  Image<Rgba8> poster(size_in_shape(glass_m, poster_px));
  ORIEL_TRY(const View at_rest, view_through(placed, {.screen_m = glass_m, .eye_m = rest_m}, poster.size()));
  ORIEL_CHECK(layers.renderer->draw(at_rest, poster));
  ORIEL_TRY(exported.poster.jpeg, encode_image(poster, WebImage::jpeg, poster_quality));
  return exported;
}

Result<ExportedScene> export_panorama(const PanoramaData& panorama, const Job& job, const Monitor& monitor) {
  const RgbdPicture& source = panorama.rgbd;
  const float reach_m =
      std::min(comfortable_parallax_rad / near_inverse_depth(source), most_exported_reach_m);
  const float px_per_rad =
      static_cast<float>(job.scene.size ? job.scene.size->width : 4096) / (2 * std::numbers::pi_v<float>);
  const bool has_both_eyes = source.picture.eyes != EyeLayout::mono && !job.scene.panorama.mono;

  const SpherePart part = source.picture.part.value_or(SpherePart{});
  const std::optional<float> fov_deg =
      job.scene.panorama.fov_deg ? job.scene.panorama.fov_deg : source.picture.first_fov_deg;
  const FirstView first = first_view_of(part, job.scene.look.value_or(first_look(source.picture)), fov_deg);
  GlbJson extras{{"version", export_format_version},
                 {"kind", "panorama"},
                 {"reachM", reach_m},
                 {"lookDeg", json_numbers(vec2(first.look.yaw_deg, first.look.pitch_deg))},
                 {"firstView", json_numbers(first.half_tangents)},
                 {"pitchesDeg", json_numbers(part.north_deg - vec2(part.height_deg, 0))}};
  if (!part.wraps()) extras["yawsDeg"] = json_numbers(part.west_deg + vec2(0, part.width_deg));
  if (fov_deg) extras["fovDeg"] = *fov_deg;
  if (has_both_eyes) extras["eyesApartM"] = usual_baseline_m;
  GlbOptions options{.extras = {{"oriel", extras}},
                     .webp = true,
                     .quality = job.page.quality,
                     .camera = perspective_json(9.0f / 16, 16.0f / 9)};
  Model3d model;
  for (int eye = 0; eye < (has_both_eyes ? 2 : 1); ++eye) {
    ORIEL_TRY(const SphereScene scene,
              prepare_panorama(source, eye, {.px_per_rad = px_per_rad, .reach_m = reach_m},
                               layer_options(job.scene), panorama.models, {}, monitor));
    const auto first_node = static_cast<int>(model.nodes.size());
    add_sphere(scene, model, options);
    if (eye == 1)
      options.right_eye_nodes.insert_range(
          std::views::iota(first_node, static_cast<int>(model.nodes.size())));
  }
  ExportedScene exported;
  ORIEL_TRY(exported.glb, to_glb(model, options));
  ORIEL_TRY(exported.poster, panorama_poster(panorama, first, monitor));
  return exported;
}

}  // namespace oriel
