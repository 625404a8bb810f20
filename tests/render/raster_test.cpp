#include <gtest/gtest.h>

#include <numbers>

#include "render/raster/mesh_renderer.hpp"
#include "render/raster/mipmaps.hpp"
#include "scene/builtin/builtin.hpp"
#include "scene/colour.hpp"
#include "scene/gaze/rig.hpp"
#include "scene/shapes.hpp"
#include "support/frames.hpp"
#include "support/near.hpp"

namespace oriel::test {
namespace {

using namespace shapes;

// The glass spans -1 to 1, so a unit is 32 pixels.
constexpr Size frame_size{64, 64};
constexpr vec3 far_eye{0, 0, 50};
constexpr Lighting in_the_dark{
    .key = {.towards = z_axis}, .sky = vec3(0), .ground = vec3(0), .background = {0, 0, 0, 255}};

/// One for all the tests, so that each pipeline is compiled once. Like the GPU, it is never closed.
MeshRenderer& the_raster() {
  static MeshRenderer* const raster = or_throw(make_mesh_renderer(the_gpu())).release();
  return *raster;
}

PlacedModel placed(Model3d model, MeshRenderer& raster = the_raster()) {
  Posture posture = rest_posture(model);
  return {or_throw(raster.load(std::make_shared<const Model3d>(std::move(model)))), std::move(posture)};
}

Image<Rgba8> drawn(std::span<const PlacedModel> scene, const Lighting& lighting = in_the_dark,
                   vec3 eye = far_eye, MeshRenderer& raster = the_raster()) {
  Image<Rgba8> frame(frame_size, {});
  or_throw(raster.draw(scene, window_camera({vec2(2), eye}), lighting, frame));
  EXPECT_TRUE(std::ranges::all_of(frame.pixels(), [](Rgba8 pixel) { return pixel.a == 255; }));
  return frame;
}

Image<Rgba8> drawn(Model3d model, const Lighting& lighting = in_the_dark, vec3 eye = far_eye) {
  return drawn(std::array{placed(std::move(model))}, lighting, eye);
}

Mesh square(float half = 1, vec3 centre = vec3(0)) {
  return surface({1, 1}, [=](vec2 uv) { return centre + half * vec3(2 * uv.x - 1, 1 - 2 * uv.y, 0); });
}

Model3d model_of(Mesh mesh, Material material, const mat4& transform = mat4(1)) {
  Model3d model;
  add_part(model, std::move(mesh), std::move(material), {.parent_from_node = transform});
  return model;
}

/// A square over all the glass with a picture in one slot.
Model3d pictured(Material material, MapSlot slot, Image<Rgba8> image, TextureMap map = {.blocky = true}) {
  map.image = 0;
  material.maps[slot] = map;
  Model3d model = model_of(square(), std::move(material));
  model.images.push_back(std::move(image));
  return model;
}

Image<Rgba8> two_by_two(std::array<Rgba8, 4> texels) {
  return Image<Rgba8>(ImageView<const Rgba8>(texels.data(), {2, 2}));
}

vec3 bytes_of(Rgba8 pixel) { return {pixel.r, pixel.g, pixel.b}; }

/// Of the light in one channel, from the frame's top left corner.
vec2 centroid(const Image<Rgba8>& frame, int channel = 0) {
  vec3 sum(0);
  for (int y = 0; y < frame.height(); ++y)
    for (int x = 0; x < frame.width(); ++x) sum += linear_colour(frame(x, y))[channel] * vec3(x, y, 1);
  return vec2(sum) / sum.z + 0.5f;
}

const Material plain{.shading = Shading::unlit};
constexpr Rgba8 red{255, 0, 0, 255};
constexpr Rgba8 green{0, 255, 0, 255};
constexpr Rgba8 blue{0, 0, 255, 255};
constexpr Rgba8 black{0, 0, 0, 255};
constexpr Rgba8 white{255, 255, 255, 255};

TEST(Raster, DrawsAPointWhereTheLineToTheEyeCrossesTheGlass) {
  for (const vec3 point : {vec3(0.3f, -0.2f, -1), vec3(0.5f, 0.1f, 0.4f)}) {
    for (const vec3 eye : {vec3(0, 0, 3), vec3(1.7f, -0.6f, 4)}) {
      const vec2 crossing = eye + (point - eye) * eye.z / (eye.z - point.z);
      EXPECT_TRUE(is_near(centroid(drawn(model_of(square(0.1f, point), plain), in_the_dark, eye)),
                          32.f + crossing * vec2(32, -32), 0.2f));
    }
  }
}

TEST(Raster, BlendsEdgesAndLayersInLinearLight) {
  EXPECT_NEAR(drawn(model_of(square(1, {-1 + 0.5f / 32, 0, 0}), plain))(32, 32).r, 188, 1);

  Model3d model;
  add_part(model, square(1, {0, 0, 0.1f}),
           {.shading = Shading::unlit, .colour = {1, 0, 0, 0.5f}, .alpha = Alpha::blend});
  add_part(model, square(), {.shading = Shading::unlit, .colour = {0, 1, 0, 0.5f}, .alpha = Alpha::blend});
  EXPECT_TRUE(is_near(bytes_of(drawn(std::move(model))(20, 20)), {188, 137, 0}, 2));
}

TEST(Raster, ShowsUnlitTexturesExactlyAndTransformsThem) {
  constexpr Rgba8 tan{200, 150, 9, 255};
  const auto corners = [&](TextureMap map) {
    map.blocky = true;
    const Image<Rgba8> frame = drawn(pictured(plain, colour_map, two_by_two({red, green, blue, tan}), map));
    return std::array{frame(16, 16), frame(48, 16), frame(16, 48), frame(48, 48)};
  };
  EXPECT_EQ(corners({}), (std::array{red, green, blue, tan}));
  EXPECT_EQ(corners({.offset = {0.5f, 0}}), (std::array{green, red, tan, blue}));
  EXPECT_EQ(corners({.wrap_u = Wrap::clamp, .offset = {0.5f, 0}}), (std::array{green, green, tan, tan}));
  EXPECT_EQ(corners({.scale = {1, 0.5f}}), (std::array{red, green, red, green}));
  EXPECT_EQ(corners({.rotation_rad = half_turn / 2, .offset = {0, 1}}), (std::array{blue, red, tan, green}));
}

TEST(Raster, FineDetailFadesToItsMeanLight) {
  const Image<Rgba8> frame =
      drawn(pictured(plain, colour_map, two_by_two({white, black, black, white}), {.scale = vec2(333)}));
  for (const Rgba8 pixel : frame.pixels()) ASSERT_NEAR(pixel.r, 188, 1);
}

TEST(Mipmaps, OfAnOddSizeKeepTheMean) {
  Image<Rgba8> image({5, 1}, black);
  image(2, 0) = {250, 0, 0, 255};
  const Image<Rgba8> half = raster::next_mipmap(image, raster::Texels::data);
  EXPECT_EQ(half(0, 0).r, 50);
  EXPECT_EQ(half(1, 0).r, 50);
}

TEST(Raster, HiddenColourNeverShowsAtACutOrAFade) {
  constexpr Rgba8 clear_green{0, 255, 0, 0};
  for (const Alpha alpha : {Alpha::mask, Alpha::blend}) {
    const Image<Rgba8> frame =
        drawn(pictured({.shading = Shading::unlit, .alpha = alpha}, colour_map,
                       two_by_two({red, clear_green, red, clear_green}), {.wrap_u = Wrap::clamp}));
    for (const Rgba8 pixel : frame.pixels()) ASSERT_EQ(pixel.g, 0);
    EXPECT_EQ(frame(5, 32), red);
    EXPECT_EQ(frame(58, 32), black);
    EXPECT_EQ(frame(28, 32) == red, alpha == Alpha::mask);
  }
}

TEST(Raster, ShowsBacksOnlyIfDoubleSidedAndAMirrorImageKeepsItsFront) {
  const mat4 about_face = turned(half_turn, y_axis);
  EXPECT_EQ(drawn(model_of(square(), plain, about_face))(32, 32), black);
  EXPECT_EQ(drawn(model_of(square(), {.shading = Shading::unlit, .double_sided = true}, about_face))(32, 32),
            white);
  EXPECT_EQ(drawn(model_of(square(), plain, scaled({-1, 1, 1})))(32, 32), white);
}

float light_on(Model3d model, vec3 towards_key) {
  Lighting lighting = in_the_dark;
  lighting.key.towards = towards_key;
  return linear_colour(drawn(std::move(model), lighting)(32, 32)).r;
}

TEST(Raster, MatteFallsOffWithTheCosineAndPolishedMetalOnlyMirrors) {
  const Material matte{.colour = vec4(0.6f)};
  const vec3 at_60_deg{std::numbers::sqrt3_v<float>, 0, 1};
  EXPECT_NEAR(light_on(model_of(square(), matte), at_60_deg) / light_on(model_of(square(), matte), z_axis),
              0.5f, 0.02f);
  const Material steel{.metallic = 1, .roughness = 0.1f};
  EXPECT_GT(light_on(model_of(square(), steel), z_axis), 0.95f);
  EXPECT_LT(light_on(model_of(square(), steel), at_60_deg), 0.02f);
}

TEST(Raster, SheenGlowsUnderGrazingLightAndVarnishAddsAHighlight) {
  const Material dark{.colour = {0, 0, 0, 1}};
  Material velvet = dark;
  velvet.sheen = {1, 0, 0};
  velvet.sheen_roughness = 0.8f;
  const vec3 grazing{2, 0, 1};
  EXPECT_GT(light_on(model_of(square(), velvet), grazing),
            light_on(model_of(square(), dark), grazing) + 0.05f);
  EXPECT_NEAR(light_on(model_of(square(), velvet), z_axis), light_on(model_of(square(), dark), z_axis),
              0.005f);
  Material lacquer = dark;
  lacquer.clearcoat = 1;
  EXPECT_GT(light_on(model_of(square(), lacquer), z_axis), light_on(model_of(square(), dark), z_axis) + 0.5f);
  EXPECT_NEAR(light_on(model_of(square(), lacquer), grazing), light_on(model_of(square(), dark), grazing),
              0.005f);
}

TEST(Raster, GlassColoursWhatIsBehindIt) {
  Model3d model = model_of(square(), plain);
  add_part(
      model, square(1, {0, 0, 0.1f}),
      {.colour = {1, 0.5f, 0, 1}, .transmission = 1, .attenuation = {0.5f, 1, 1}, .alpha = Alpha::blend});
  const Image<Rgba8> frame =
      drawn(std::move(model), {.key = {.colour = vec3(0)}, .sky = vec3(0), .ground = vec3(0)});
  EXPECT_TRUE(is_near(linear_colour(frame(32, 32)), 0.96f * vec3(0.5f, 0.5f, 0), 0.01f));
}

TEST(Raster, ANormalMapTiltsRightWithRedAndUpWithGreen) {
  const auto light = [](vec3 towards_key) {
    return light_on(pictured({}, normal_map, Image<Rgba8>({1, 1}, {201, 201, 201, 255})), towards_key);
  };
  EXPECT_NEAR(light({1, 1, 1}), light_on(model_of(square(), {}), z_axis), 0.03f);
  EXPECT_NEAR(light({-1, 1, 1}) / light({1, 1, 1}), 1 / 3.f, 0.03f);
  EXPECT_NEAR(light({1, -1, 1}) / light({1, 1, 1}), 1 / 3.f, 0.03f);
}

TEST(Raster, ReadsEmissionOcclusionAndMetalFromTheirMaps) {
  Model3d model = pictured({.colour = vec4(0.5f), .metallic = 1, .emission = vec3(0.5f)}, emission_map,
                           two_by_two({red, black, black, black}));
  for (const auto& [slot, texels] : {std::pair(occlusion_map, std::array{black, black, white, white}),
                                     std::pair(metal_rough_map, std::array{green, green, green, white})}) {
    model.materials[0].maps[slot] = {.image = static_cast<int>(model.images.size()), .blocky = true};
    model.images.push_back(two_by_two(texels));
  }
  const Image<Rgba8> frame =
      drawn(std::move(model), {.key = {.colour = vec3(0)}, .sky = vec3(1), .ground = vec3(1)});
  EXPECT_TRUE(is_near(bytes_of(frame(16, 16)), {188, 0, 0}, 1));
  EXPECT_EQ(frame(48, 16), black);
  EXPECT_NEAR(linear_colour(frame(16, 48)).g, 0.5f, 0.04f);
  EXPECT_LT(frame(48, 48).g, frame(16, 48).g - 20);
}

TEST(Raster, SkinsAndMorphsMoveAMesh) {
  Mesh mesh = square(0.125f);
  mesh.skin = {{.node = 1, .node_from_mesh = moved({-0.25f, 0, 0})}};
  mesh.joints.assign(4, glm::u16vec4(0));
  mesh.joint_weights.assign(4, {1, 0, 0, 0});
  mesh.morphs.resize(1);
  for (std::uint32_t vertex = 0; vertex < 4; ++vertex)
    mesh.morphs[0].deltas.push_back({vertex, y_axis, vec3(0)});
  Model3d model = model_of(mesh, plain, moved(vec3(9)));
  model.nodes.push_back({.parent_from_node = moved({0.25f, 0, 0})});
  std::array scene{placed(std::move(model))};
  EXPECT_TRUE(is_near(centroid(drawn(scene)), {32, 32}, 0.1f));
  scene[0].posture.parent_from_node[1] = moved({0.75f, 0, 0});
  EXPECT_TRUE(is_near(centroid(drawn(scene)), {48, 32}, 0.1f));
  scene[0].posture.morph_weights[0][0] = 0.5f;
  EXPECT_TRUE(is_near(centroid(drawn(scene)), {48, 16}, 0.1f));
}

TEST(Raster, AShadowFallsAwayFromTheLightAndFollowsWhatCastsIt) {
  for (const Shading shading : {Shading::lit, Shading::wall}) {
    std::array scene{placed(pictured({.shading = shading, .colour = vec4(0.5f)}, colour_map,
                                     Image<Rgba8>(frame_size, white), {})),
                     placed(model_of(square(0.2f, {0, 0, 0.5f}), plain))};
    Lighting lighting = in_the_dark;
    const auto is_shaded = [&](int x, int y) { return drawn(scene, lighting)(x, y).r < 75; };
    lighting.key.towards = {-1, 1, 1};
    EXPECT_TRUE(is_shaded(48, 48));
    EXPECT_FALSE(is_shaded(16, 48));
    lighting.key.towards = {1, 1, 1};
    EXPECT_TRUE(is_shaded(16, 48));
    scene[1].world_from_model = moved({0, 1, 0});
    EXPECT_TRUE(is_shaded(16, 16));
    EXPECT_FALSE(is_shaded(16, 48));
  }
}

TEST(Raster, TilesJoinIntoTheSamePicture) {
  const std::unique_ptr<MeshRenderer> tiled = or_throw(make_mesh_renderer(the_gpu(), {.tile_px = 25}));
  const auto scene = [] { return model_of(square(0.7f, {0.1f, 0.2f, 0}), plain, turned(0.4f, z_axis)); };
  const Image<Rgba8> whole = drawn(scene());
  const Image<Rgba8> joined = drawn(std::array{placed(scene(), *tiled)}, in_the_dark, far_eye, *tiled);
  int different = 0;
  for (int i = 0; i < frame_size.area(); ++i) different += whole[i] == joined[i] ? 0 : 1;
  EXPECT_LE(different, 4);  // A sample may lie on an edge, to within rounding.
}

TEST(Raster, DepthIsTheInverseOfZFromTheEyeAndZeroWhereNothingIs) {
  for (const bool antialias : {true, false}) {
    const auto renderer = or_throw(make_mesh_renderer(the_gpu(), {.antialias = antialias, .tile_px = 25}));
    const std::array scene{placed(model_of(square(0.5f, {0, 0, 0}), plain), *renderer),
                           placed(model_of(square(1, {1, 0, -2}), plain), *renderer)};
    const Camera camera = window_camera({vec2(2), {0, 0, 2}});
    DeepFrame frame(frame_size);
    or_throw(renderer->draw(scene, camera, in_the_dark, frame.target()));
    EXPECT_NEAR(frame.inverse_depth(40, 32), 0.5, 1e-4);
    EXPECT_NEAR(frame.inverse_depth(60, 32), 0.25, 1e-4);
    EXPECT_EQ(frame.inverse_depth(3, 60), 0);
    EXPECT_NEAR(renderer->depth_range(scene, camera).farthest, 0.25, 1e-4);
    EXPECT_NEAR(renderer->depth_range(scene, camera).nearest, 0.5, 1e-4);
  }
}

TEST(Raster, PaintedPupilsMoveTowardsTheViewerOnBothAxes) {
  Model3d model;
  Mesh eyes = square(0.4f, {0.5f, 0, 0});
  append(eyes, square(0.4f, {0.5f, 0, 0}), scaled({-1, 1, 1}));
  const auto pupil = [](vec2 uv) { return vec4(glm::step(glm::distance(uv, vec2(0.5f)), 0.2f), 0, 0, 1); };
  add_part(model, eyes,
           {.name = "pupil", .shading = Shading::unlit, .maps = {add_map(model, texture({32, 32}, pupil))}});
  const gaze::Rig rig = or_throw(gaze::rig_eyes(model, {})).value();
  const auto shared = std::make_shared<const Model3d>(std::move(model));
  std::array scene{PlacedModel{or_throw(the_raster().load(shared))}};
  for (const vec3 viewer : {vec3(1, 0, 2.7f), vec3(-1, 0, 2.7f), vec3(0, 1, 2.7f), vec3(0, -1, 2.7f)}) {
    Posture& posture = scene[0].posture = rest_posture(*shared);
    gaze::apply_glance(*shared, rig, gaze::Follower().at(0, gaze::sighted(*shared, rig, posture, viewer)),
                       posture);
    // A tenth of a texture that is 25.6 pixels wide.
    EXPECT_TRUE(is_near(centroid(drawn(scene, in_the_dark, viewer)),
                        32.f + vec2(viewer) * vec2(2.56f, -2.56f), 0.1f));
  }
}

TEST(Builtins, AreSoundAndReachOutOfTheGlassOrFarBehindIt) {
  const auto reach = [](const Model3d& model) {
    for (const Mesh& mesh : model.meshes)
      for (const vec3& normal : mesh.normals) EXPECT_NEAR(glm::length(normal), 1, 1e-3f);
    return bounds_of(model, rest_posture(model));
  };
  EXPECT_GT(reach(builtin::flower()).most.z, 0.2f);
  EXPECT_LT(reach(builtin::deep_field()).least.z, -100);
  EXPECT_NEAR(reach(builtin::watcher()).least.y, 0, 1e-5f);
}

}  // namespace
}  // namespace oriel::test
