#include <gtest/gtest.h>

#include <glm/geometric.hpp>
#include <random>

#include "core/statistics.hpp"
#include "prepare/mesher.hpp"
#include "prepare/sphere_depth.hpp"
#include "prepare/sphere_layers.hpp"
#include "render/raster/sphere_renderer.hpp"
#include "support/frames.hpp"
#include "support/rooms.hpp"
#include "view/sphere_window.hpp"

namespace oriel::test {
namespace {

constexpr Camera whole_view{.projection = Projection::equirect};
constexpr Size globe{.width = 640, .height = 320};
constexpr Size glimpse{.width = 120, .height = 90};

const RoomPicture& the_room() {
  static const RoomPicture room = traced_room(whole_view, globe);
  return room;
}

const SphereScene& the_scene() {
  static const SphereScene scene = prepare_sphere(the_room().panorama(), {.reach_m = 0.2f}).value();
  return scene;
}

Image<Rgba8> drawn(const SphereScene& scene, const Camera& view, Size size, int tile_side_px = 4096) {
  Image<Rgba8> frame(size);
  const Result<> done = make_sphere_renderer(the_gpu().device, scene, tile_side_px).value()(view, frame);
  EXPECT_TRUE(done) << done.error().message;
  return frame;
}

/// The share of pixels that are more than `levels` from every true pixel within one step.
double share_astray(const Image<Rgba8>& frame, const Image<Rgba8>& truth, int levels, int step = 1) {
  int count = 0;
  for (int y = 0; y < frame.height(); ++y) {
    for (int x = 0; x < frame.width(); ++x) {
      int least = 255;
      int most = 0;
      for (int v = y - step; v <= y + step; ++v) {
        for (int u = x - step; u <= x + step; ++u) {
          if (!truth.size().contains(u, v)) continue;
          least = std::min<int>(least, truth(u, v).r);
          most = std::max<int>(most, truth(u, v).r);
        }
      }
      count += frame(x, y).r < least - levels || frame(x, y).r > most + levels ? 1 : 0;
    }
  }
  return count / static_cast<double>(frame.size().area());
}

TEST(Sphere, SixteenBitsShowWhatEightDo) {
  const Image<Rgba16> deep = widened(the_room().panorama().colour);
  Panorama panorama = the_room().panorama();
  panorama.deep = {.pixels = deep};
  const SphereScene scene = prepare_sphere(panorama, {.reach_m = 0.2f}).value();
  for (const Projection projection : {Projection::perspective, Projection::equirect}) {
    const Camera view{.eye_m = {0.1f, 0, 0}, .projection = projection};
    Image<Rgba16> frame(glimpse);
    or_throw(make_sphere_renderer(the_gpu().device, scene).value()(view, {frame, {}, {.bits = 16}}));
    EXPECT_LT(share_astray(narrowed(frame), drawn(the_scene(), view, glimpse), 3), 0.01);
    EXPECT_TRUE(std::ranges::any_of(frame.pixels(), [](Rgba16 pixel) { return pixel.g % deep_levels != 0; }));
  }
}

TEST(Sphere, ProjectingUndoesARay) {
  std::mt19937 random(7);  // NOLINT(cert-msc32-c,cert-msc51-cpp,bugprone-random-generator-seed)
  const auto any = [&](float most) { return std::uniform_real_distribution(-most, most)(random); };
  for (int i = 0; i < 300; ++i) {
    const Camera view{.eye_m = {any(0.3f), any(0.3f), any(0.3f)},
                      .look = {any(180), any(90), any(180)},
                      .projection = i % 2 == 0 ? Projection::equirect : Projection::perspective,
                      .shear = {any(0.3f), any(0.3f)},
                      .eye_offset_m = any(0.1f)};
    const vec2 pixel(60 + any(55), 45 + any(40));
    const Ray ray = ray_through(view, glimpse, pixel);
    const vec3 point = ray.origin_m + 2.0f * ray.direction;
    const vec3 found =
        project(view, glimpse, glm::normalize(point), 1 / glm::length(point)).value_or(vec3(0));
    EXPECT_LT(glm::distance(found, vec3(pixel, 0.5f)), 0.01f) << i;
  }
}

TEST(Sphere, LiveMovementEasesToAStopAndKeepsAStereoPairsWidth) {
  const auto eye_at = [](float x, float offset = 0) {
    const vec3 viewer(x, 0, default_viewing_distance_m);
    return view_through({.reach_m = 0.2f}, {{0.5f, 0.3f}, viewer + vec3(offset, 0, 0)}, viewer).eye_m.x;
  };
  EXPECT_NEAR(eye_at(0.05f), 0.05f, 1e-6f);
  EXPECT_GT(eye_at(0.2f), eye_at(0.15f));
  EXPECT_LT(eye_at(0.25f) - eye_at(0.2f), eye_at(0.2f) - eye_at(0.15f));
  EXPECT_NEAR(eye_at(5), 0.2f, 1e-4f);
  EXPECT_NEAR(eye_at(5, 0.03f) - eye_at(5, -0.03f), 0.06f, 1e-5f);
}

TEST(Sphere, DraggingStopsAtTheEdgeOfWhatIsCovered) {
  EXPECT_LT(dragged({}, {0.1f, 0}, 90, {}).yaw_deg, -10);
  EXPECT_EQ(dragged({}, {0, 9}, 90, {}).pitch_deg, 90);
  EXPECT_EQ(dragged({}, {-9, 0}, 90, front_hemisphere).yaw_deg, 90);
}

TEST(SphereLayers, ViewsAcrossTheSeamAndThePolesMatchTheRoom) {
  for (const Look look : {Look{0, 0}, Look{180, -10}, Look{45, -45, 20}, Look{30, 90}, Look{-130, -90}}) {
    const Camera view{.eye_m = {0.14f, 0.06f, -0.12f}, .look = look};
    const Image<Rgba8> truth = traced_room(view, glimpse).colour;
    EXPECT_LT(share_astray(drawn(the_scene(), view, glimpse), truth, 40), 0.01) << look.yaw_deg;
    // The same measure fails a picture that has not moved.
    if (look.pitch_deg < 90) {
      EXPECT_GT(share_astray(drawn(the_scene(), {.look = look}, glimpse), truth, 40), 0.01) << look.yaw_deg;
    }
  }
}

TEST(SphereLayers, FromTheCentreItIsThePanorama) {
  EXPECT_LT(share_astray(drawn(the_scene(), whole_view, globe), the_room().colour, 20), 0.001);
}

TEST(SphereLayers, DepthIsTheDistanceFromTheCentreToWhatEachPixelShows) {
  const DrawSphere draw = or_throw(make_sphere_renderer(the_gpu().device, the_scene(), 70));
  for (const Projection projection : {Projection::perspective, Projection::equirect}) {
    const Camera view{.eye_m = {0.14f, 0.06f, -0.12f}, .look = {170, -10}, .projection = projection};
    const Size size = projection == Projection::equirect ? globe : glimpse;
    Image<float> truth = traced_room(view, size).inverse_depth;
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) {
        const Ray ray = ray_through(view, size, vec2(x, y));
        truth(x, y) = 1 / glm::length(ray.origin_m + ray.direction / truth(x, y));
      }
    }
    DeepFrame frame(size);
    or_throw(draw(view, frame.target()));
    // Outlines, and faces that the panorama never saw, make up the rest.
    EXPECT_LT(share_of_depth_differing(frame.inverse_depth, truth, 0.02f), 0.05);
  }
}

TEST(SphereLayers, NoCrackOpensEvenPastTheReach) {
  for (const vec3 eye_m : {vec3(0.2f, 0, 0), vec3(0, -0.2f, 0), vec3(-0.3f, 0.2f, 0.3f)}) {
    const Image<Rgba8> frame =
        drawn(the_scene(), {.eye_m = eye_m, .projection = Projection::equirect}, globe);
    EXPECT_EQ(std::ranges::count_if(frame.pixels(), [](Rgba8 pixel) { return pixel.g < 30; }), 0);
  }
}

TEST(SphereLayers, EachEyeOfAnOmnidirectionalPairMatchesTheRoom) {
  for (const float offset_m : {-0.15f, 0.15f}) {
    const Camera view{.look = {20, 10}, .projection = Projection::equirect, .eye_offset_m = offset_m};
    EXPECT_LT(share_astray(drawn(the_scene(), view, globe), traced_room(view, globe).colour, 40), 0.005);
  }
}

TEST(SphereLayers, TilesMakeTheSameFrame) {
  for (const Projection projection : {Projection::perspective, Projection::equirect}) {
    const Camera view{.eye_m = {0.1f, 0, 0}, .projection = projection, .shear = {0.2f, 0.1f}};
    EXPECT_LT(share_astray(drawn(the_scene(), view, glimpse, 50), drawn(the_scene(), view, glimpse), 3, 0),
              0.002);
  }
}

TEST(SphereLayers, ACroppedPanoramaStaysInPlaceAndTheRestIsBlack) {
  const Rect area{.x = 400, .y = 0, .width = 200, .height = 200};
  const Panorama cropped{
      .colour = the_room().colour.view().crop(area),
      .inverse_depth = the_room().inverse_depth.view().crop(area),
      .part = {.west_deg = 45, .north_deg = 90, .width_deg = 112.5f, .height_deg = 112.5f}};
  Image<Rgba8> truth(globe, {0, 0, 0, 255});
  for (int y = 0; y < area.height; ++y) std::copy_n(cropped.colour.row(y), area.width, &truth(area.x, y));
  EXPECT_LT(share_astray(drawn(prepare_sphere(cropped, {}).value(), whole_view, globe), truth, 20, 2), 0.015);
}

TEST(SphereLayers, OnlyWhatIsSeenIsPrepared) {
  const std::array ahead{vec3(0, 0, -1)};
  EXPECT_EQ(prepare_sphere(the_room().panorama(), {.seen = ahead}).value().charts.size(), 1U);
  EXPECT_EQ(the_scene().charts.size(), 6U);
}

TEST(Mesher, APhotosMeshIsSmallUnbrokenAndCutAtItsCliffs) {
  const Size size{.width = 300, .height = 280};
  Image<float> depth(size, 0.1f);
  Image<Rgba8> colour(size, {40, 40, 200, 255});
  for (int y = 100; y < 270; ++y) {
    std::fill_n(&depth(200, y), 80, 1.0f);
    std::fill_n(&colour(200, y), 80, Rgba8{200, 40, 40, 255});
  }
  const LayeredImage layers =
      prepare({.colour = colour, .inverse_depth = depth, .depth_area = {0, 0, size.width, size.height}},
              {.shift_px_m = 15})
          .value();
  const LayerMesh mesh = mesh_layers(layers, {.shift_px_m = 15});
  EXPECT_LT(mesh.indices.size() / 3, 2000U);

  int twice_area = 0;
  for (const MeshPatch& patch : mesh.patches) {
    for (std::uint32_t i = patch.starts[0]; i < patch.starts[2]; i += 3) {
      const LayerVertex a = mesh.vertices[mesh.indices[i]];
      const LayerVertex b = mesh.vertices[mesh.indices[i + 1]];
      const LayerVertex c = mesh.vertices[mesh.indices[i + 2]];
      const auto [low, high] = std::minmax({a.nearness, b.nearness, c.nearness});
      EXPECT_LT(high - low, 20'000);
      if (a.layer == 0) twice_area += (c.x - a.x) * (b.y - a.y) - (b.x - a.x) * (c.y - a.y);
    }
  }
  // All of the first layer faces the camera, but for its rim and a moat of a few texels round the card.
  const int whole = (layers.size.width - 3) * (layers.size.height - 3);
  EXPECT_LT(twice_area / 2, whole);
  EXPECT_GT(twice_area / 2, whole - 4 * 500);
}

std::vector<float> listed(const Image<float>& map) { return {map.pixels().begin(), map.pixels().end()}; }

std::vector<float> standardised(const Image<float>& map) {
  std::vector<float> values = listed(map);
  const float low = quantile(values, 0.1f);
  const float high = quantile(values, 0.9f);
  for (float& value : values) value = (value - low) / (high - low);
  return values;
}

TEST(SphereDepth, ViewsOfAnyScaleAndOffsetComeToOne) {
  const RoomPicture room = traced_room(whole_view, {.width = 200, .height = 100});
  for (const float noise : {0.0f, 0.05f}) {
    float scale = 0.3f;
    const auto estimate = [&](ImageView<const Rgba8> picture, const Look& look) -> Result<Image<float>> {
      const Camera view{.look = look, .fov_deg = depth_view_fov_deg};
      Image<float> map = traced_room(view, picture.size()).inverse_depth;
      scale *= 2.5f;
      for (int y = 0; y < map.height(); ++y) {
        for (int x = 0; x < map.width(); ++x) {
          const float cosine = -ray_through({.fov_deg = view.fov_deg}, map.size(), vec2(x, y)).direction.z;
          const float error = noise * std::sin(0.04f * static_cast<float>(x + 2 * y) + scale);
          map(x, y) = scale * (map(x, y) / cosine * (1 + error) + std::sin(scale));
        }
      }
      return map;
    };
    const Image<float> depth = estimate_sphere(room.colour, {}, {128, 128}, estimate).value();
    // Depth that is estimated is stretched from --near to --far, so only its shape counts.
    std::vector<float> errors = standardised(depth);
    const std::vector<float> truth = standardised(room.inverse_depth);
    std::ranges::transform(errors, truth, errors.begin(), [](float a, float b) { return std::abs(a - b); });
    const float spread =
        quantile(listed(room.inverse_depth), 0.9f) - quantile(listed(room.inverse_depth), 0.1f);
    const float typical = quantile(listed(room.inverse_depth), 0.5f);
    EXPECT_LT(quantile(errors, 0.9f) * spread / typical, 0.01f + 1.5f * noise) << noise;
  }
}

}  // namespace
}  // namespace oriel::test
