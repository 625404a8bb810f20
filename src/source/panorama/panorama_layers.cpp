#include "source/panorama/panorama_layers.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

#include "core/statistics.hpp"
#include "io/image/deep_colour.hpp"
#include "prepare/sphere_layers.hpp"
#include "prepare/stereo/other_eye.hpp"
#include "scene/sphere_sampling.hpp"
#include "source/depth/margins.hpp"
#include "source/depth/sphere_placement.hpp"

namespace oriel {
namespace {

ImageView<const float> depth_of_eye(const Picture& picture, int eye, ImageView<const float> map) {
  const Rect half = eye_area(map.size(), picture, eye);
  const bool has_both =
      misfit(map.size(), picture.region.size()) < misfit(map.size(), eye_of(picture, eye).region.size());
  return has_both && half.size().area() > 0 ? map.crop(half) : map;
}

/// Where the panorama saw the point of a ray that is at the given inverse distance from the origin.
vec3 seen_along(const Ray& ray, float inverse_depth) {
  const vec3 across = inverse_depth * (ray.origin_m - glm::dot(ray.origin_m, ray.direction) * ray.direction);
  return glm::normalize(across + std::sqrt(std::max(0.0f, 1 - glm::dot(across, across))) * ray.direction);
}

/// Holds the pixels that its panorama shows.
struct EyePixels {
  Image<Rgba8> colour;
  Image<Rgba16> deep;
  Panorama panorama;
};

Result<EyePixels> read_eye(const RgbdPicture& source, int eye, float px_per_rad, const PixelFormat& format) {
  const Picture picture = eye_of(source.picture, eye);
  const Size size = sphere_size(picture, px_per_rad);
  const Rect all{.width = size.width, .height = size.height};
  EyePixels read;
  if (is_deep(format)) {
    ORIEL_TRY(read.deep, read_deep_colour(picture, size, all, format));
  }
  ORIEL_TRY(read.colour, read.deep.empty() ? read_colour(picture, size, all) : narrowed(read.deep));
  read.panorama = panorama_of_eye(source.picture, eye, read.colour, source.inverse_depth);
  read.panorama.deep = {read.deep, format.space};
  return read;
}

/// Empty unless the depth was measured along the rows, which for VR180 it was not.
Result<SeenElsewhere> seen_by_other_eye(const RgbdPicture& source, int eye, Size size) {
  const SpherePart part = source.picture.part.value_or(SpherePart{});
  if (!source.right_eye || part == front_hemisphere) return SeenElsewhere();
  const RightEye& right = *source.right_eye;
  const bool is_left = eye == 0;
  ORIEL_TRY(Image<Rgba8> read, read_colour(is_left ? right.picture : eye_of(source.picture, 0), size,
                                           {.width = size.width, .height = size.height}));
  const auto colour = std::make_shared<const Image<Rgba8>>(std::move(read));
  const float way = is_left ? -1 : 1;
  const OtherEye other{.colour = *colour,
                       .inverse_depth = is_left ? right.inverse_depth.view()
                                                : depth_of_eye(source.picture, 0, source.inverse_depth),
                       .shift_px_m = way * right.baseline_m * grid_of(size, part).px_per_rad.x,
                       .offset_px = -way * right.alignment.shift * extent_of(size).x,
                       .gain = is_left ? right.alignment.gain : 1.0f / right.alignment.gain,
                       .wraps = part.wraps()};
  return [other, held = colour](vec2 pixel, float inverse_depth) {
    return other.colour_at(pixel, inverse_depth);
  };
}

}  // namespace

Panorama panorama_of_eye(const Picture& picture, int eye, ImageView<const Rgba8> colour,
                         ImageView<const float> inverse_depth) {
  return {.colour = colour,
          .inverse_depth = depth_of_eye(picture, eye, inverse_depth),
          .part = picture.part.value_or(SpherePart{})};
}

SphereDemand demand_of(std::span<const Camera> views, Size frame, InverseDepthRange depth) {
  // Texels a little finer than a frame's central pixels keep its corners sharp, and do not yet shimmer.
  constexpr float headroom = 1.25f;
  constexpr int steps = 16;
  SphereDemand demand;
  bool sees_all = false;
  for (const Camera& view : views) {
    const bool whole = view.projection == Projection::equirect;
    const vec2 density =
        whole ? glm::abs(grid_of(frame).px_per_rad) : vec2(focal_length_px(frame.width, view.fov_deg));
    demand.px_per_rad = std::max(demand.px_per_rad, headroom * std::max(density.x, density.y));
    demand.reach_m = std::max(demand.reach_m, glm::length(view.eye_m) + std::abs(view.eye_offset_m));
    // From outside the nearest thing's distance, a ray can meet any direction.
    sees_all |= whole || demand.reach_m * depth.nearest >= 1;
    for (int i = 0; i < (steps + 1) * (steps + 1) && !sees_all; ++i) {
      const Ray ray =
          ray_through(view, frame, vec2(i % (steps + 1), i / (steps + 1)) / float{steps} * extent_of(frame));
      for (const float share : {0.0f, 0.5f, 1.0f})
        demand.seen.push_back(seen_along(ray, depth.farthest + share * depth.span()));
    }
  }
  if (sees_all) demand.seen.clear();
  return demand;
}

float near_inverse_depth(const RgbdPicture& source) {
  constexpr int rows = 64;
  constexpr int columns = 128;
  const ImageView<const float> map = depth_of_eye(source.picture, 0, source.inverse_depth);
  const SphereGrid grid = grid_of({columns, rows}, source.picture.part.value_or(SpherePart{}));
  // By area on the sphere, so that a tripod under the camera hardly counts.
  std::vector<float> samples;
  for (int y = 0; y < rows; ++y) {
    const int count = 1 + static_cast<int>(columns * std::cos(grid.angles_at({0, y}).y));
    for (int x = 0; x < count; ++x)
      samples.push_back(map(x * map.width() / count, (2 * y + 1) * map.height() / (2 * rows)));
  }
  return std::max(quantile(std::move(samples), 0.97f), 1e-4f);
}

float subject_inverse_depth(const RgbdPicture& source, const Look& look) {
  constexpr Size samples{.width = 32, .height = 24};
  const Camera middle{.look = in_picture(look, source.picture.pose), .fov_deg = 45};
  const Image<float> seen = resample_sphere(
      depth_of_eye(source.picture, 0, source.inverse_depth), source.picture.part.value_or(SpherePart{}),
      samples, [&](vec2 pixel) { return ray_through(middle, samples, pixel).direction; });
  return quantile({seen.pixels().begin(), seen.pixels().end()}, 0.75f);
}

Result<SphereScene> prepare_panorama(const RgbdPicture& source, int eye, const SphereDemand& demand,
                                     const LayerOptions& options, const NetworkStore& models,
                                     const Context& context, const Monitor& monitor) {
  ORIEL_TRY(const EyePixels read, read_eye(source, eye, demand.px_per_rad, options.pixels));
  const mat3 world_from_picture = world_from_view(source.picture.pose);
  std::vector<vec3> seen = demand.seen;
  for (vec3& direction : seen) direction = direction * world_from_picture;
  SphereOptions layering{.reach_m = demand.reach_m, .seen = seen, .fill = fill_of(options)};
  // The other eye is read as sRGB.
  if (options.pixels.space == ColourSpace::srgb) {
    ORIEL_TRY(layering.seen_elsewhere, seen_by_other_eye(source, eye, read.colour.size()));
  }
  ORIEL_TRY(layering.inpaint, open_inpaint(layering.fill, models, context, monitor));
  ORIEL_TRY(SphereScene scene, prepare_sphere(read.panorama, layering, monitor));
  for (Chart& chart : scene.charts) chart.world_from_chart = world_from_picture * chart.world_from_chart;
  return scene;
}

Result<DrawSphere> load_panorama(const RgbdPicture& source, int eye, const SphereDemand& demand,
                                 const LayerOptions& options, const NetworkStore& models,
                                 const Context& context, const Monitor& monitor) {
  ORIEL_TRY(const RenderContext backend, render_context(context, options.backend));
  if (options.render.method == Method::layers) {
    if (const Result<std::shared_ptr<gpu::Device>> device = raster_device(backend)) {
      ORIEL_TRY(const SphereScene scene,
                prepare_panorama(source, eye, demand, options, models, context, monitor));
      return make_sphere_renderer(*device, scene);
    }
    if (eye == 0)
      monitor.warn(
          "no Vulkan driver was found, so --method splat is used; install the GPU's, or Mesa's lavapipe");
  }
  const auto renderer = std::make_shared<ImageRenderer>(backend, options.render);
  ORIEL_TRY(const EyePixels read, read_eye(source, eye, demand.px_per_rad, options.pixels));
  ORIEL_CHECK(renderer->load(read.panorama));
  return levelled(renderer, source.picture.pose);
}

DrawSphere levelled(std::shared_ptr<ImageRenderer> renderer, const Look& pose) {
  return [loaded = std::move(renderer), pose](Camera camera, const RenderTarget& target) {
    camera.eye_m = camera.eye_m * world_from_view(pose);
    camera.look = in_picture(camera.look, pose);
    return loaded->draw(camera, target);
  };
}

}  // namespace oriel
