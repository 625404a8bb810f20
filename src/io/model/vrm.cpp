#include <algorithm>

#include "io/model/gltf.hpp"
#include "scene/posture.hpp"

// Exporters write -1 or stale numbers for what is absent, so a reference that leads nowhere is left out.

namespace oriel::model_io {
namespace {

/// -1 unless the member is a place in a list of `count` items.
int place_or_none(const Json& object, const char* key, std::size_t count) {
  const float number = real(object, key, -1);
  return number >= 0 && number < static_cast<float>(count) ? static_cast<int>(number) : -1;
}

struct VrmReader {
  const Gltf* gltf;
  std::span<const int> places;
  const Model3d* model;

  [[nodiscard]] int node_of(const Json& object, const char* key = "node") const {
    const int number = place_or_none(object, key, places.size());
    return number < 0 ? -1 : places[number];
  }

  void bind_morph(Expression& expression, int node, const Json& bind, float weight) const {
    if (node < 0 || model->nodes[node].meshes.empty()) return;
    const int morph = place_or_none(bind, "index", model->meshes[model->nodes[node].meshes[0]].morphs.size());
    if (morph >= 0) expression.morphs.push_back({.node = node, .morph = morph, .weight = weight});
  }

  [[nodiscard]] Expression expression_1(const Json& vrm, const char* preset) const {
    const Json& from = member(member(member(vrm, "expressions"), "preset"), preset);
    Expression expression{.binary = from.value("isBinary", false)};
    for (const Json& bind : list(from, "morphTargetBinds"))
      bind_morph(expression, node_of(bind), bind, real(bind, "weight", 1));
    for (const Json& bind : list(from, "textureTransformBinds"))
      if (const int material = place_or_none(bind, "material", model->materials.size()); material >= 0)
        expression.textures.push_back(
            {material, reals(bind, "scale", vec2(1)), reals(bind, "offset", vec2(0))});
    return expression;
  }

  [[nodiscard]] Expression expression_0(const Json& vrm, std::string_view preset) const {
    const Json& groups = list(member(vrm, "blendShapeMaster"), "blendShapeGroups");
    const auto from =
        std::ranges::find(groups, preset, [](const Json& group) { return group.value("presetName", ""); });
    if (from == groups.end()) return {};
    Expression expression{.binary = from->value("isBinary", false)};
    for (const Json& bind : list(*from, "binds")) {
      const int mesh = place_or_none(bind, "mesh", list(gltf->json, "meshes").size());
      for (std::size_t node = 0; mesh >= 0 && node < places.size(); ++node)
        if (whole(gltf->json["nodes"][node], "mesh", -1) == mesh)
          bind_morph(expression, places[node], bind, real(bind, "weight", 100) / 100);
    }
    for (const Json& bind : list(*from, "materialValues")) {
      const auto material =
          std::ranges::find(model->materials, bind.value("materialName", ""), &Material::name);
      if (material == model->materials.end() || bind.value("propertyName", "") != "_MainTex_ST") continue;
      // Scale, then offset, with v running up.
      const vec4 value = reals(bind, "targetValue", vec4(1, 1, 0, 0));
      expression.textures.push_back({static_cast<int>(material - model->materials.begin()), vec2(value),
                                     vec2(value.z, 1 - value.w - value.y)});
    }
    return expression;
  }

  /// Square to the line from a right limb to its left one. A bone's own axes say less, since they may lie any
  /// way, so the head's are the last resort. `bone` gives the node of a humanoid's bone by its name.
  [[nodiscard]] vec3 facing(const auto& bone, vec3 forward) const {
    const std::vector<mat4> placed = model_from_nodes(*model, rest_posture(*model));
    for (const std::string part : {"UpperArm", "UpperLeg", "Eye"}) {
      const int left = bone(("left" + part).c_str());
      const int right = bone(("right" + part).c_str());
      if (left < 0 || right < 0) continue;
      const vec3 way = glm::cross(vec3(placed[left][3] - placed[right][3]), vec3(0, 1, 0));
      if (way != vec3(0)) return glm::determinant(mat3(placed[left])) < 0 ? -way : way;
    }
    const int head = bone("head");
    const bool upright = head >= 0 && glm::normalize(vec3(placed[head][1])).y > 0.99f;
    return upright ? mat3(placed[head]) * forward : forward;
  }

  [[nodiscard]] Character character_1(const Json& vrm) const {
    const auto bone = [&](const char* name) {
      return node_of(member(member(member(vrm, "humanoid"), "humanBones"), name));
    };
    const Json& look = member(vrm, "lookAt");
    const bool by_expression = look.value("type", "bone") == "expression";
    const auto map = [&](const char* key) {
      return RangeMap{.input_deg = real(member(look, key), "inputMaxValue", 90),
                      .output = real(member(look, key), "outputScale", by_expression ? 1 : 10)};
    };
    return {.facing = facing(bone, {0, 0, 1}),
            .head = bone("head"),
            .left_eye = bone("leftEye"),
            .right_eye = bone("rightEye"),
            .left_arm = bone("leftUpperArm"),
            .right_arm = bone("rightUpperArm"),
            .look_at = LookAt{.by_expression = by_expression,
                              .origin = reals(look, "offsetFromHeadBone", LookAt{}.origin),
                              .inner = map("rangeMapHorizontalInner"),
                              .outer = map("rangeMapHorizontalOuter"),
                              .up = map("rangeMapVerticalUp"),
                              .down = map("rangeMapVerticalDown"),
                              .look_left = expression_1(vrm, "lookLeft"),
                              .look_right = expression_1(vrm, "lookRight"),
                              .look_up = expression_1(vrm, "lookUp"),
                              .look_down = expression_1(vrm, "lookDown")},
            .blink = expression_1(vrm, "blink")};
  }

  [[nodiscard]] Character character_0(const Json& vrm) const {
    const auto bone = [&](const char* name) {
      for (const Json& entry : list(member(vrm, "humanoid"), "humanBones"))
        if (entry.value("bone", "") == name) return node_of(entry);
      return -1;
    };
    const Json& look = member(vrm, "firstPerson");
    const Json& offset = member(look, "firstPersonBoneOffset");
    const bool by_expression = look.value("lookAtTypeName", "Bone") == "BlendShape";
    const auto map = [&](const char* key) {
      return RangeMap{.input_deg = real(member(look, key), "xRange", 90),
                      .output = real(member(look, key), "yRange", by_expression ? 1 : 10)};
    };
    return {
        .forward = {0, 0, -1},
        .facing = facing(bone, {0, 0, -1}),
        .head = bone("head"),
        .left_eye = bone("leftEye"),
        .right_eye = bone("rightEye"),
        .left_arm = bone("leftUpperArm"),
        .right_arm = bone("rightUpperArm"),
        .look_at = LookAt{.by_expression = by_expression,
                          // The offset is in Unity's axes, whose z runs the other way.
                          .origin = {real(offset, "x", 0), real(offset, "y", 0.06f), -real(offset, "z", 0)},
                          .inner = map("lookAtHorizontalInner"),
                          .outer = map("lookAtHorizontalOuter"),
                          .up = map("lookAtVerticalUp"),
                          .down = map("lookAtVerticalDown"),
                          .look_left = expression_0(vrm, "lookleft"),
                          .look_right = expression_0(vrm, "lookright"),
                          .look_up = expression_0(vrm, "lookup"),
                          .look_down = expression_0(vrm, "lookdown")},
        .blink = expression_0(vrm, "blink")};
  }
};

}  // namespace

Character read_vrm_character(const Gltf& gltf, std::span<const int> places, const Model3d& model) {
  const VrmReader reader{.gltf = &gltf, .places = places, .model = &model};
  if (const Json& vrm = extension(gltf.json, "VRMC_vrm"); !vrm.empty()) return reader.character_1(vrm);
  if (const Json& vrm = extension(gltf.json, "VRM"); !vrm.empty()) return reader.character_0(vrm);
  return {};
}

}  // namespace oriel::model_io
