#include <gmock/gmock.h>

#include "scene/gaze/body.hpp"
#include "scene/gaze/names.hpp"
#include "scene/gaze/rig.hpp"
#include "scene/shapes.hpp"
#include "scene/skeleton.hpp"
#include "support/near.hpp"

namespace oriel::test {
namespace {

using namespace gaze;
using namespace shapes;

Mesh card_between(vec2 least, vec2 most, float z) {
  return surface({1, 1}, [=](vec2 uv) { return vec3(glm::mix(least, most, vec2(uv.x, 1 - uv.y)), z); });
}

/// A head whose eye turns about the origin, behind a face at `face_z` with an opening of twice `half`.
Model3d eye_behind_opening(Mesh eye, vec2 half, float face_z, const Material& skin = {}) {
  Model3d model{.nodes = {{.name = "Head"}}};
  add_part(model, std::move(eye), {}, {.name = "LeftEye", .parent = 0});
  for (const float side : {-1.f, 1.f}) {
    add_part(model, card_between({side * half.x, -99}, {side * 99, 99}, face_z), skin, {.parent = 0});
    add_part(model, card_between({-99, side * half.y}, {99, side * 99}, face_z), skin, {.parent = 0});
  }
  return model;
}

/// As VRoid builds an eye, in millimetres: a flat iris on a long lever.
Model3d cartoon_eye(const Material& skin = {}) {
  return eye_behind_opening(card_between(vec2(-10), vec2(10), 50), {16, 12}, 56, skin);
}

vec3 reach_of(Model3d model, const GazeOptions& options = {}) {
  const Reach reach = rig_eyes(model, options).value().value().reach_deg;
  return {reach.side, reach.up, reach.down};
}

TEST(EyeReach, OfACartoonEndsWhenAQuarterOfTheIrisIsHidden) {
  // 50 sin(a) + 5 cos(a) is 16 at 12.8 degrees, and 12 at 8.1. At the corner less must go.
  const vec3 reach = reach_of(cartoon_eye());
  EXPECT_NEAR(reach.x, 12.5f, 0.6f);
  EXPECT_NEAR(reach.y, 7, 1.1f);
  EXPECT_EQ(reach.y, reach.z);

  Model3d model = cartoon_eye();
  const Rig rig = rig_eyes(model, {}).value().value();
  Posture posture = rest_posture(model);
  apply_glance(model, rig, Follower().at(0, vec3(900, -900, 500)), posture);
  const vec3 iris = carried_bounds(model, posture, 1).centre();
  EXPECT_TRUE(iris.x > 9 && iris.x < 12 && iris.y < -4 && iris.y > -8) << iris.x << ", " << iris.y;
}

TEST(EyeReach, OfAnEyeballIsWholeSidewaysAndShortOfTheLids) {
  const vec3 reach = reach_of(eye_behind_opening(ellipsoid(vec3(12), 24), {13, 4.5f}, 12.5f));
  EXPECT_EQ(reach.x, 35);
  EXPECT_THAT(reach.y, testing::AllOf(testing::Ge(10), testing::Le(18)));
}

TEST(EyeReach, PassesWhatCanBeSeenThroughAndGivesWayToTheOption) {
  EXPECT_EQ(reach_of(cartoon_eye({.colour = vec4(0.2f), .alpha = Alpha::blend})), vec3(35, 25, 25));
  Model3d cut_away = cartoon_eye({.alpha = Alpha::mask, .maps = {TextureMap{.image = 0}}});
  cut_away.images.push_back(texture({2, 2}, [](vec2) { return vec4(0); }));
  EXPECT_EQ(reach_of(std::move(cut_away)), vec3(35, 25, 25));
  EXPECT_EQ(reach_of(cartoon_eye(), {.reach_deg = Reach{30, 20, 10}}), vec3(30, 20, 10));
}

TEST(EyeReach, OfAVrmKeepsToItsMapsWhereItsFaceIsInTheWay) {
  const Character vrm{.head = 0,
                      .left_eye = 1,
                      .look_at = LookAt{.inner = {90, 8}, .outer = {90, 9}, .up = {90, 3}, .down = {90, 4}}};
  const auto reach_as_vrm = [&](Model3d model) {
    model.character = vrm;
    return reach_of(std::move(model));
  };
  EXPECT_EQ(reach_as_vrm(cartoon_eye()), vec3(9, 3, 4));
  EXPECT_EQ(reach_as_vrm(eye_behind_opening(ellipsoid(vec3(12), 24), {13, 4.5f}, 12.5f)), vec3(35, 3, 4));
}

constexpr int head_joint = 1;
constexpr int left_arm_joint = 2;
constexpr int right_arm_joint = 3;
constexpr int sleeve_joint = 4;

/// One skinned mesh on Mixamo's joints, whose arms stand `droop_deg` below level. As in three.js's Xbot, the
/// joints of its eyes carry nothing.
Model3d figure(float droop_deg = 0, const mat4& placed = mat4(1)) {
  const auto arm = [&](float side) {
    return moved({0.2f * side, 1.4f, 0}) * turned(glm::radians(90 - 90 * side - droop_deg * side), z_axis);
  };
  Model3d model{.nodes = {{"mixamorig:Spine", -1, placed},
                          {"mixamorig:Head", 0, moved({0, 1.5f, 0})},
                          {"mixamorig:LeftArm", 0, arm(1)},
                          {"mixamorig:RightArm", 0, arm(-1)},
                          {"Sleeve", 0, arm(1)},
                          {"mixamorig:LeftEye", head_joint, moved({0.03f, 0.1f, 0.08f})},
                          {"mixamorig:RightEye", head_joint, moved({-0.03f, 0.1f, 0.08f})}}};
  Mesh mesh;
  for (const int joint : {head_joint, left_arm_joint, right_arm_joint, sleeve_joint}) {
    append(mesh, joint == head_joint ? card_between({-0.1f, 0}, {0.1f, 0.2f}, 0.1f)
                                     : card_between({0, -0.03f}, {0.6f, 0.03f}, 0));
    mesh.joints.resize(mesh.positions.size(), glm::u16vec4(static_cast<std::uint16_t>(mesh.skin.size())));
    mesh.skin.push_back({.node = joint});
  }
  mesh.joint_weights.resize(mesh.positions.size(), vec4(1, 0, 0, 0));
  add_part(model, std::move(mesh), {});
  return model;
}

/// Where the head of a model that faces `ahead` turns, for a target 40 degrees to its left.
float head_yaw_deg(Model3d model, const GazeOptions& options, const mat3& ahead = mat3(1)) {
  const Rig rig = rig_eyes(model, options).value().value();
  Posture posture = rest_posture(model);
  const vec3 target = rig.origin + ahead * turn_by({40, 0})[2];
  apply_glance(model, rig, Follower().at(0, sighted(model, rig, posture, target)), posture);
  return angles_to(posture.parent_from_node[head_joint][2]).x;
}

TEST(EyeJoints, ThatCarryNothingAreFoundAndLeaveTheTurnToTheHead) {
  Model3d model = figure();
  EXPECT_TRUE(is_near(rig_eyes(model, {}).value().value().origin, {0, 1.6f, 0.08f}));
  EXPECT_NEAR(head_yaw_deg(figure(), {}), 24, 0.01f);
  EXPECT_NEAR(head_yaw_deg(figure(), {.head_share = 0}), 0, 0.01f);
  model.nodes[5].name = "mixamorigLeftEye";
  EXPECT_EQ(rig_eyes(model, {.eye_nodes = {"mixamorig:LeftEye"}}).value().value().rotating.at(0).node, 5);
}

TEST(BareHead, FollowsOnlyWhenAskedAndFacesAsItsShouldersDo) {
  const mat4 away = turned(half_turn, y_axis);
  const auto eyeless = [&](const std::string& head_name) {
    Model3d model = figure(0, away);
    model.nodes[5].name = model.nodes[6].name = "";
    model.nodes[head_joint].name = head_name;
    return model;
  };
  EXPECT_NEAR(head_yaw_deg(eyeless("b_Head_05"), {}, away), 0, 0.01f);
  EXPECT_NEAR(head_yaw_deg(eyeless("b_Head_05"), {.target = GazeTarget::viewer}, away), 24, 0.01f);
  EXPECT_NEAR(head_yaw_deg(eyeless("neck_joint_2"), {.head_share = 0.5f}, away), 20, 0.01f);
  EXPECT_NEAR(head_yaw_deg(eyeless("Kopf"), {.head_node = "Kopf", .head_share = 1}, away), 40, 0.01f);
  Model3d unnamed = eyeless("Kopf");
  EXPECT_FALSE(rig_eyes(unnamed, {}).value());
}

float droop_deg(const Model3d& model, int joint, const Animation& playing = {}) {
  const vec3 along = model_from_nodes(model, posture_at(model, playing, 0))[joint][0];
  return -glm::degrees(std::asin(glm::normalize(along).y));
}

TEST(Arms, AreKnownByTheirNames) {
  for (const char* name :
       {"mixamorig:LeftArm", "upper_arm.L", "upperarm_l", "J_Bip_L_UpperArm", "lShldr", "左腕"})
    EXPECT_EQ(arm_named(name), Side::left) << name;
  for (const char* name : {"LeftForeArm", "lowerarm_l", "Armature", "arm_ik.L", "LeftShoulder", "Arm"})
    EXPECT_EQ(arm_named(name), std::nullopt) << name;
}

TEST(Arms, OfATPoseAreLoweredWithTheirSleeves) {
  for (const mat4& placed : {mat4(1), turned(2, y_axis) * scaled(vec3(100)), scaled({-1, 1, 1})}) {
    Model3d model = figure(5, placed);
    lower_arms(model, nullptr);
    for (const int joint : {left_arm_joint, right_arm_joint, sleeve_joint})
      EXPECT_NEAR(droop_deg(model, joint), 72, 0.1f);
    EXPECT_TRUE(is_near(vec3(model.nodes[left_arm_joint].parent_from_node[3]), {0.2f, 1.4f, 0}));
    EXPECT_GT(model.nodes[left_arm_joint].parent_from_node[0].x, 0);
  }
}

TEST(Arms, StayIfTheyArePosedOrAnimatedOrThereIsNoHead) {
  const auto after = [](Model3d model, Animation playing = {}) {
    lower_arms(model, &playing);
    return droop_deg(model, left_arm_joint, playing);
  };
  const auto waving = [](float angle_rad) {
    return Animation{
        .duration_s = 1,
        .nodes = {{.node = left_arm_joint,
                   .translation = {{0, {0.2f, 1.4f, 0}}},
                   .rotation = {{0, quat(1, 0, 0, 0)}, {1, glm::angleAxis(angle_rad, z_axis)}}}}};
  };
  EXPECT_NEAR(after(figure(40)), 40, 0.1f);
  EXPECT_NEAR(after(figure(), waving(1)), 0, 0.1f);
  EXPECT_NEAR(after(figure(), waving(0)), 72, 0.1f);
  Model3d chair = figure();
  chair.nodes[head_joint].name = "Back";
  EXPECT_NEAR(after(std::move(chair)), 0, 0.1f);
}

}  // namespace
}  // namespace oriel::test
