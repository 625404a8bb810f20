#include <gtest/gtest.h>

#include "scene/room.hpp"
#include "scene/shapes.hpp"
#include "support/near.hpp"

namespace oriel::test {
namespace {

using namespace shapes;

Model3d arm() {
  Model3d model{.nodes = {{.name = "shoulder", .parent_from_node = moved({1, 0, 0})}}};
  add_part(model, {.indices = {0, 0, 0}, .positions = {{1, 0, 0}}, .normals = {{1, 0, 0}}}, {},
           {.parent = 0});
  return model;
}

TEST(Posture, KeysAreJoinedAndTheAnimationRepeats) {
  const Model3d model = arm();
  const Animation swing{
      .duration_s = 2,
      .nodes = {{.node = 1,
                 .translation = {{0, vec3(0)}, {2, {0, 0, 4}}},
                 .rotation = {{0, quat(1, 0, 0, 0)}, {1, glm::angleAxis(half_turn / 2, z_axis)}}}}};
  const auto tip = [&](double time_s) { return bounds_of(model, posture_at(model, swing, time_s)).least; };
  for (const double time_s : {0.5, 2000.5, -1.5})
    EXPECT_TRUE(is_near(tip(time_s), {1 + std::sqrt(0.5f), std::sqrt(0.5f), 1}));
  EXPECT_TRUE(is_near(tip(1.5), {1, 1, 3}));
  EXPECT_TRUE(is_near(bounds_of(model, swing).most, {2, 1, 4}, 1e-3f));
}

TEST(Posture, MorphsComeBeforeTheSkin) {
  Mesh mesh = arm().meshes[0];
  mesh.morphs = {{.deltas = {{.vertex = 0, .position = {2, 0, 0}, .normal = vec3(0)}}}};
  mesh.joints = {{0, 1, 0, 0}};
  mesh.joint_weights = {{0.75f, 0.25f, 0, 0}};
  const Shape shape = deformed(mesh, std::array{0.5f}, std::array{mat4(1), turned(half_turn / 2, z_axis)});
  EXPECT_TRUE(is_near(shape.positions[0], {1.5f, 0.5f, 0}));
  EXPECT_TRUE(is_near(glm::normalize(shape.normals[0]), glm::normalize(vec3(3, 1, 0))));
}

TEST(Posture, NormalsStaySquareToAStretchedMirroredSurface) {
  const vec3 normal = normal_transform(scaled({-2e-12f, 1e-12f, 1e-12f})) * vec3(1, 1, 0);
  EXPECT_TRUE(is_near(glm::normalize(normal), glm::normalize(vec3(-1, 2, 0))));
}

TEST(Room, HoldsAModelOfAnyShapeOnItsFloor) {
  for (const vec2 glass_m : {vec2(0.53f, 0.3f), vec2(0.07f, 0.15f), vec2(8, 1)}) {
    for (const vec3 size : {vec3(1), vec3(900, 1, 1), vec3(1, 1, 30), vec3(1e-4f, 1e-4f, 0)}) {
      const Room room{.glass_m = glass_m};
      const BoundingBox box{.least = 3.f * size, .most = 4.f * size};
      const BoundingBox held = bounds_of(std::array{box.least, box.most}, fitted_into(room, box));
      const vec3 fullness = held.size() / room.size_m();
      EXPECT_NEAR(std::max({fullness.x, fullness.y, fullness.z}), 0.825f, 0.03f);
      EXPECT_NEAR(held.least.y / glass_m.y, -0.5f, 0.002f);
      EXPECT_NEAR(held.centre().x, 0, 1e-4f);
      EXPECT_LT(held.most.z, 0);
      EXPECT_GT(held.least.z, -room.size_m().z);
    }
  }
}

}  // namespace
}  // namespace oriel::test
