#include <gmock/gmock.h>

#include "scene/gaze/names.hpp"
#include "scene/gaze/rig.hpp"
#include "scene/noise.hpp"
#include "scene/shapes.hpp"
#include "support/near.hpp"

namespace oriel::test {
namespace {

using namespace gaze;
using namespace shapes;

TEST(PaintedEyes, FollowTheFormulaWithinTheirLimits) {
  EXPECT_TRUE(is_near(pupil_shift({0.5f, -0.25f, 1.2f}, {}), {0.1f, -0.05f}));
  EXPECT_TRUE(is_near(pupil_shift({0.5f, 0.25f, 2}, {.head_radius = 0.5f}), {0.1f, 0.05f}));
  EXPECT_TRUE(is_near(pupil_shift({9, 9, 1}, {}), {0.2f, 0.15f}));
  EXPECT_TRUE(is_near(pupil_shift({-9, -9, 1}, {}), {-0.2f, -0.2f}));
}

TEST(RangeMaps, UseTheInnerMapTowardsTheNose) {
  const LookAt maps{.inner = {90, 6}, .outer = {45, 12}, .up = {20, 4}, .down = {0, 8}};
  EXPECT_TRUE(is_near(range_mapped({30, 10}, maps, 1), {8, 2}));
  EXPECT_TRUE(is_near(range_mapped({30, 50}, maps, -1), {2, 4}));
  EXPECT_TRUE(is_near(range_mapped({-30, -1}, maps, 1), {-2, -8}));
  EXPECT_TRUE(is_near(range_mapped({-80, 0}, maps, -1), {-12, 0}));
  EXPECT_TRUE(is_near(range_mapped({-30, 0}, maps, 0), {-8, 0}));
}

TEST(Names, AreKnownAsRiggingToolsWriteThem) {
  for (const char* name : {"LeftEye", "mixamorig:LeftEye", "DEF-eye.L", "CC_Base_L_Eye", "Bip01 LEye",
                           "J_Adj_L_FaceEye", "LEFT_EYE", "lefteye", "Eyeball_l.001", "左目"})
    EXPECT_EQ(eye_named(name), Side::left) << name;
  EXPECT_EQ(eye_named("rEye"), Side::right);
  for (const char* name :
       {"LeftEye_end", "LeftEyelid", "L_EyeLid", "eye_target.L", "LeftEyeBrow", "Eyes", "LeftLeg", ""})
    EXPECT_EQ(eye_named(name), std::nullopt) << name;
  EXPECT_EQ(blink_named("eyeBlinkLeft"), Side::left);
  EXPECT_EQ(blink_named("h_expressions.ReyeClose_h"), Side::right);
  EXPECT_EQ(blink_named("Fcl_EYE_Close"), Side::both);
  EXPECT_EQ(blink_named("mouthClose"), std::nullopt);
  EXPECT_TRUE(is_pupil_name("F00_000_EyeIris_00"));
  EXPECT_FALSE(is_pupil_name("IrishCoat"));
}

Mesh square_at(vec3 centre, bool mirrored = false) {
  Mesh mesh;
  append(mesh, surface({1, 1}, [](vec2 uv) { return 0.1f * vec3(uv.x - 0.5f, 0.5f - uv.y, 0); }),
         moved(centre) * scaled({mirrored ? -1 : 1, 1, 1}));
  return mesh;
}

/// The settled look at a target in the model's frame.
struct Looking {
  Model3d model;
  Rig rig;

  Looking(Model3d made, const GazeOptions& options)
      : model(std::move(made)), rig(rig_eyes(model, options).value().value()) {}

  [[nodiscard]] Posture at(vec3 target, const std::optional<Posture>& from = {}) const {
    Posture posture = from.value_or(rest_posture(model));
    apply_glance(model, rig, Follower().at(0, sighted(model, rig, posture, target)), posture);
    return posture;
  }
  /// How far the pupil has moved over its square, in the square's own coordinates.
  [[nodiscard]] vec2 pupil(int eye, vec3 target) const {
    return -at(target).texture_shifts[rig.painted[eye].material].offset;
  }
};

/// Both eyes are one mesh of one material, and the right is the mirror image of the left.
Model3d painted_head(const mat4& placed = mat4(1)) {
  Model3d model;
  Mesh eyes = square_at({0.2f, 0, 0});
  append(eyes, square_at({-0.2f, 0, 0}, true));
  add_part(model, eyes, {.name = "Pupils", .maps = {TextureMap{.image = 0}}}, {.parent_from_node = placed});
  return model;
}

TEST(PaintedEyes, MindDownwardVAndMirroredCoordinates) {
  const Looking looking(painted_head(), {});
  ASSERT_EQ(looking.rig.painted.size(), 2);
  EXPECT_TRUE(is_near(looking.pupil(0, {0.5f, 0.25f, 1.2f}), {0.1f, -0.05f}));
  EXPECT_TRUE(is_near(looking.pupil(1, {0.5f, 0.25f, 1.2f}), {-0.1f, -0.05f}));
  const TextureMap& map = looking.model.materials[looking.rig.painted[0].material].maps[colour_map];
  EXPECT_TRUE(map.wrap_u == Wrap::clamp && map.wrap_v == Wrap::clamp);
}

TEST(PaintedEyes, RestWhenTheTargetIsNearBehindOrFar) {
  const Looking looking(painted_head(), {.painted = {.rest = {0.03f, 0.01f}}, .greatest_distance = 5});
  for (const vec3 target : {vec3(0.1f, 0, 0.25f), vec3(1, 1, -2), vec3(1, 0, 5)})
    EXPECT_TRUE(is_near(looking.pupil(0, target), {0.03f, -0.01f}));
  EXPECT_TRUE(is_near(looking.pupil(0, {0.28f, 0, 0.26f}), {0.15f, 0}));
}

TEST(PaintedEyes, ConvergeOnRequest) {
  EXPECT_TRUE(is_near(Looking(painted_head(), {}).pupil(0, {0, 0, 0.7f}), {0, 0}));
  EXPECT_TRUE(is_near(Looking(painted_head(), {.converge = true}).pupil(0, {0, 0, 0.7f}), {-0.06f, 0}));
}

TEST(PaintedEyes, OfACharacterTurnedRoundLookItsOwnWay) {
  const Looking looking(painted_head(turned(half_turn, y_axis)), {});
  EXPECT_TRUE(is_near(looking.pupil(0, {-0.5f, 0.25f, -1.2f}), {0.1f, -0.05f}));
  EXPECT_TRUE(is_near(looking.pupil(0, {-0.5f, 0.25f, 1.2f}), {0, 0}));
}

/// Nodes 1 and 3 are eyes with odd rest rotations, and 2 and 4 are their pupils, straight ahead of them.
Model3d jointed_head(const mat4& placed = mat4(1)) {
  Model3d model{.nodes = {{.name = "Head", .parent_from_node = placed}}};
  for (const float side : {1.f, -1.f}) {
    const mat4 rest = turned(2 + side, {1, side, 2});
    model.nodes.push_back({side > 0 ? "eye.L" : "eye.R", 0, moved({0.03f * side, 0.1f, 0.08f}) * rest});
    add_part(model, square_at(vec3(0)), {},
             {.parent = static_cast<int>(model.nodes.size()) - 1,
              .parent_from_node = glm::inverse(rest) * moved(z_axis)});
  }
  return model;
}

vec3 line_of_sight(const Model3d& model, const Posture& posture, int eye) {
  const std::vector<mat4> placed = model_from_nodes(model, posture);
  return glm::normalize(vec3(placed[eye + 1][3] - placed[eye][3]));
}

void expect_contact(const Model3d& model, const Posture& posture, vec3 target) {
  for (const int eye : {1, 3}) {
    const vec3 centre = model_from_nodes(model, posture)[eye][3];
    EXPECT_TRUE(is_near(line_of_sight(model, posture, eye), glm::normalize(target - centre)));
  }
}

TEST(RotatingEyes, MeetTheTargetHoweverTheHeadIsTurned) {
  procedural::Random random{.seed = 3};
  for (int i = 0; i < 40; ++i) {
    const mat4 at_rest = moved(random.offset(2)) * turned(i == 0 ? half_turn : random(0.2f, 6), y_axis);
    const mat4 animated = at_rest * turned(random(0, 3), random.offset(1));
    const Looking looking(jointed_head(at_rest), {.head_share = i % 2 == 0 ? 0.f : 0.5f});
    Posture posture = rest_posture(looking.model);
    posture.parent_from_node[0] = animated;
    const vec3 target = animated * vec4(random.offset(0.2f) + vec3(0, 0.1f, 1), 1);
    expect_contact(looking.model, looking.at(target, posture), target);
  }
}

TEST(RotatingEyes, StopAtTheirLimitsAndRestForATargetBehind) {
  const Looking looking(jointed_head(), {});
  const auto angles = [&](vec3 target) {
    return angles_to(line_of_sight(looking.model, looking.at(target), 1));
  };
  EXPECT_TRUE(is_near(angles({5, 5, 1}), {35, 25}, 1e-3f));
  EXPECT_TRUE(is_near(angles({-5, -5, 1}), {-35, -25}, 1e-3f));
  EXPECT_TRUE(is_near(angles({1, 1, -1}), {0, 0}, 1e-3f));
}

TEST(RotatingEyes, LeavePartOfTheTurnToTheHead) {
  const Looking looking(jointed_head(), {.head_share = 0.5f});
  const vec3 target = looking.rig.origin + turn_by({60, 0})[2];
  const Posture posture = looking.at(target);
  EXPECT_TRUE(is_near(angles_to(posture.parent_from_node[0][2]), {30, 0}, 1e-3f));
  expect_contact(looking.model, posture, target);
}

Model3d vrm_0_head() {
  Model3d model = jointed_head(turned(half_turn, y_axis));
  model.character = {.forward = -z_axis,
                     .head = 0,
                     .left_eye = 1,
                     .right_eye = 3,
                     .look_at = LookAt{.origin = {0, 0.1f, 0}, .inner = {90, 6}, .outer = {90, 12}}};
  return model;
}

TEST(RotatingEyes, OfAVrmWhoseRootIsTurnedMakeContact) {
  const mat4 rest = turned(glm::radians(40.f), y_axis);
  Model3d model = jointed_head(rest);
  model.character = {.facing = vec3(rest[2]), .head = 0, .left_eye = 1, .right_eye = 3, .look_at = LookAt{}};
  const vec3 target = rest * vec4(0.1f, 0.1f, 1, 1);
  const Looking looking(std::move(model), {});
  expect_contact(looking.model, looking.at(target), target);
}

TEST(RotatingEyes, OfAVrmMakeContactUnlessItsMapsAreAskedFor) {
  const vec3 target = vec3(0, 0.1f, 0) - turn_by({30, 0})[2];
  const Looking contact(vrm_0_head(), {});
  expect_contact(contact.model, contact.at(target), target);
  const Looking mapped(vrm_0_head(), {.vrm_ranges = true});
  EXPECT_TRUE(is_near(angles_to(-line_of_sight(mapped.model, mapped.at(target), 1)), {4, 0}, 1e-3f));
  EXPECT_TRUE(is_near(angles_to(-line_of_sight(mapped.model, mapped.at(target), 3)), {2, 0}, 1e-3f));
}

TEST(Expressions, OfAVrmDriveMorphsAndTextures) {
  const auto weights = [](bool vrm_ranges) {
    Model3d model = painted_head();
    model.meshes[0].morphs.resize(2);
    model.character = {.head = 0,
                       .look_at = LookAt{.by_expression = true,
                                         .origin = vec3(0),
                                         .outer = {90, 1},
                                         .up = {90, 1},
                                         .look_left = {.morphs = {{0, 0, 0.5f}}},
                                         .look_right = {.morphs = {{0, 1, 1}}},
                                         .look_up = {.textures = {{0, vec2(1), {0, 0.4f}}}}}};
    const Posture posture = Looking(std::move(model), {.vrm_ranges = vrm_ranges}).at(turn_by({21, 9})[2]);
    return vec3(posture.morph_weights[0][0], posture.morph_weights[0][1], posture.texture_shifts[0].offset.y);
  };
  EXPECT_TRUE(is_near(weights(true), {0.5f * 21 / 90, 0, 0.4f * 9 / 90}));
  EXPECT_TRUE(is_near(weights(false), {0.5f * 21 / 35, 0, 0.4f * 9 / 25}));
}

TEST(Rig, HasNoEyesUnlessTheyAreNamedAndListsNamesForAWrongOne) {
  Model3d model = jointed_head();
  EXPECT_THAT(rig_eyes(model, {.eye_nodes = {"Auge"}}).error().message,
              testing::HasSubstr("Auge; it has Head, eye.L"));
  EXPECT_THAT(rig_eyes(model, {.kind = EyeKind::painted}).error().message,
              testing::HasSubstr("--pupil-material"));
  model.nodes[1].name = model.nodes[3].name = "Auge";
  EXPECT_FALSE(rig_eyes(model, {}).value()->has_eyes());
  EXPECT_EQ(rig_eyes(model, {.eye_nodes = {"auge"}}).value()->rotating.size(), 1);
}

/// The sideways angle of the gaze at each hundredth of a second.
std::vector<float> followed(int steps, const std::function<std::optional<float>(double)>& target_deg,
                            int seed = 0) {
  Follower follower(seed);
  std::vector<float> angles_deg;
  for (int i = 0; i <= steps; ++i) {
    const auto target = target_deg(i / 100.0).transform([](float deg) { return turn_by({deg, 0})[2]; });
    const Glance glance = follower.at(i / 100.0, target);
    EXPECT_EQ(follower.at(i / 100.0, target).focus, glance.focus);
    angles_deg.push_back(glance.attention * angles_to(glance.focus).x);
  }
  return angles_deg;
}

TEST(Follower, LeapsToATargetThatJumps) {
  const std::vector angles = followed(30, [](double time_s) { return time_s < 0.105 ? -10.f : 10.f; });
  EXPECT_NEAR(angles[0], -10, 1e-3f);
  EXPECT_NEAR(angles[13], 0, 4);
  EXPECT_NEAR(angles[17], 10, 1e-3f);
}

TEST(Follower, PursuesASlowTargetSmoothlyAndEasesBackWhenItIsLost) {
  const std::vector angles = followed(300, [](double time_s) {
    return time_s <= 0.8 ? std::optional(static_cast<float>(25 * time_s)) : std::nullopt;
  });
  for (int i = 1; i <= 300; ++i) EXPECT_LT(std::abs(angles[i] - angles[i - 1]), 0.6f);
  EXPECT_NEAR(angles[80], 20, 2);
  EXPECT_NEAR(angles[105], 10, 2);
  EXPECT_NEAR(angles[300], 0, 0.1f);
}

TEST(Follower, WandersALittleInAWayThatTheSeedSets) {
  const auto still = [](double) { return 5.f; };
  EXPECT_EQ(followed(400, still, 1), followed(400, still, 1));
  EXPECT_NE(followed(400, still, 1), followed(400, still, 2));
  EXPECT_THAT(followed(400, still, 1), testing::Each(testing::FloatNear(5, 0.71f)));
}

TEST(Follower, BlinksInMotionButNeverInAStill) {
  int blinks = 0;
  for (int i = 1; i < 4000; ++i) {
    blinks += blink_at(i / 100.0, 7) == 1 && blink_at((i - 1) / 100.0, 7) < 1 ? 1 : 0;
    ASSERT_EQ(Follower(7).at(i / 100.0, z_axis).blink, 0);
  }
  EXPECT_EQ(blinks, 10);
}

}  // namespace
}  // namespace oriel::test
