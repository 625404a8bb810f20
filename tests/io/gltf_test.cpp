#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <gmock/gmock.h>
#include <meshoptimizer.h>

#include <format>

#include "io/model_files.hpp"
#include "support/near.hpp"

namespace oriel::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(ModelFiles, KeepNamesPlacesAndTheListOfFiles) {
  write("a b.bin", triangle_bin());
  const ModelFile file =
      attempt(
          replaced(
              replaced(triangle_json, "a.bin", "a%20b.bin"), R"({"name": "a", "mesh": 0})",
              R"({"name": "a", "scale": [2, 2, 2], "children": [1]}, {"name": "a", "translation": [0, 0, 3], "mesh": 0})"))
          .value();
  EXPECT_TRUE(is_near(top_corner(file.model), {2, 4, 6}));
  EXPECT_EQ(file.model.nodes.back().name, "a");
  EXPECT_THAT(file.files, ElementsAre(folder / "model/a.gltf", folder / "model/a b.bin"));
  EXPECT_THAT(warnings, ElementsAre());
}

TEST_F(ModelFiles, UnpackMeshoptAndQuantisedPositions) {
  const std::string plain = packed<std::int16_t>({0, 0, 0, 0, 32767, 0, 0, 0, 0, 16384, -32768, 0});
  std::string squeezed(meshopt_encodeVertexBufferBound(3, 8), '\0');
  squeezed.resize(meshopt_encodeVertexBuffer(reinterpret_cast<unsigned char*>(squeezed.data()),
                                             squeezed.size(), plain.data(), 3, 8));
  write("a.bin", squeezed);
  std::string json = with(R"("extensionsRequired": ["EXT_meshopt_compression", "KHR_mesh_quantization"])");
  json = replaced(json, "5126", R"(5122, "normalized": true)");
  json = replaced(json, R"("buffer": 0, "byteLength": 116)",
                  R"("buffer": 1, "byteLength": 24, "byteStride": 8, "extensions": {"EXT_meshopt_compression":
                    {"buffer": 0, "mode": "ATTRIBUTES", "count": 3, "byteStride": 8, "byteLength": )" +
                      std::to_string(squeezed.size()) + "}}");
  EXPECT_TRUE(is_near(read(json).meshes[0].positions[2], {0, 0.5f, -1}));
  write("a.bin", std::string(squeezed.size(), 'x'));
  EXPECT_THAT(refusal(json), HasSubstr("meshopt data cannot be decoded"));
}

TEST_F(ModelFiles, UnpackDraco) {
  const std::array<vec3, 3> corners{{{0, 0, 0}, {1, 0, 0}, {0, 2, 0}}};
  const std::array<std::uint8_t, 3> rgb{255, 51, 0};
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(1);
  builder.SetAttributeValuesForFace(
      builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32), draco::FaceIndex(0),
      corners.data(), &corners[1], &corners[2]);
  builder.SetPerFaceAttributeValueForFace(
      builder.AddAttribute(draco::GeometryAttribute::COLOR, 3, draco::DT_UINT8), draco::FaceIndex(0),
      rgb.data());
  draco::EncoderBuffer encoded;
  ASSERT_TRUE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &encoded).ok());
  const std::string json =
      R"({"asset": {"version": "2.0"}, "extensionsRequired": ["KHR_draco_mesh_compression"],
    "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "COLOR_0": 1}, "extensions":
      {"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0, "COLOR_0": 1}}}}]}],
    "accessors": [{"componentType": 5126, "count": 3, "type": "VEC3"},
                  {"componentType": 5121, "normalized": true, "count": 3, "type": "VEC3"}],
    "buffers": [{"uri": "a.bin"}], "bufferViews": [{"buffer": 0, "byteLength": )" +
      std::to_string(encoded.size()) + "}]}";
  write("a.bin", {encoded.data(), encoded.size()});
  const Model3d model = read(json);
  EXPECT_TRUE(is_near(top_corner(model), {1, 2, 0}));
  EXPECT_TRUE(is_near(model.meshes.at(0).colours.at(0), {1, 0.2f, 0, 1}));
  write("a.bin", std::string(encoded.size(), 'x'));
  EXPECT_THAT(refusal(json), HasSubstr("Draco data cannot be decoded"));
}

TEST_F(ModelFiles, FollowStepsAndSplines) {
  const auto place = [&](const std::string& kind, const char* keys, double time_s) {
    const Model3d model = read(with(
        R"("animations": [{"name": "slide", "samplers": [{"input": 1, "output": 2,
      "interpolation": ")" +
            kind + R"("}], "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}])",
        replaced(triangle_json, R"("count": 6)", keys)));
    EXPECT_EQ(model.animations.at(0).name, "slide");
    return bounds_of(model, posture_at(model, model.animations[0], time_s)).least;
  };
  EXPECT_TRUE(is_near(place("LINEAR", R"("count": 2)", 1.5), {0, 0, 3}));
  EXPECT_TRUE(is_near(place("STEP", R"("count": 2)", 1.99), {0, 0, 0}));
  // From (0, 0, 4) with slope (4, 0, 0), to (0, 8, 4) with none.
  EXPECT_TRUE(is_near(place("CUBICSPLINE", R"("count": 6)", 0.5), {1.125f, 1.25f, 4}));
}

TEST_F(ModelFiles, ReadSkinsSparseMorphsAndTheirAnimation) {
  write("a.bin", triangle_bin() + packed<std::uint8_t>({0,   0, 0, 0, 0,   0, 0, 0, 1,   0, 0, 0,
                                                        255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0}));
  std::string json =
      with(R"("skins": [{"joints": [1, 2]}], "animations": [{"samplers": [{"input": 1, "output": 1}],
    "channels": [{"sampler": 0, "target": {"node": 0, "path": "weights"}}]}])");
  json = replaced(json, R"("mesh": 0})",
                  R"("mesh": 0, "skin": 0, "weights": [0.5]}, {}, {"translation": [0, 5, 0]})");
  json = replaced(json, R"("nodes": [0])", R"("nodes": [0, 1, 2])");
  json = replaced(json, R"("buffer": 0, "byteLength": 116)", R"("buffer": 0, "byteLength": 140)");
  json = replaced(json, R"({"POSITION": 0})",
                  R"({"POSITION": 0, "JOINTS_0": 3, "WEIGHTS_0": 4}, "targets": [{"POSITION": 5}])");
  json = replaced(json, R"("VEC3"}])", R"("VEC3"},
    {"bufferView": 0, "byteOffset": 116, "componentType": 5121, "count": 3, "type": "VEC4"},
    {"bufferView": 0, "byteOffset": 128, "componentType": 5121, "normalized": true, "count": 3, "type": "VEC4"},
    {"componentType": 5126, "count": 3, "type": "VEC3", "sparse": {"count": 1, "values": {"bufferView": 0, "byteOffset": 56},
      "indices": {"bufferView": 0, "byteOffset": 124, "componentType": 5121}}}])");
  const Model3d model = read(json);
  EXPECT_TRUE(is_near(top_corner(model), {1, 7, 2}));
  EXPECT_TRUE(is_near(bounds_of(model, posture_at(model, model.animations.at(0), 0.75)).most, {1, 7, 3}));
}

TEST_F(ModelFiles, ReadMaterialsAndWarnOfALostTexture) {
  const ModelFile file =
      attempt(with(R"("images": [{"uri": "skin.png"}], "samplers": [{"wrapS": 33071, "magFilter": 9728}],
    "textures": [{"source": 0, "sampler": 0}], "materials": [{}, {"name": "skin", "alphaMode": "MASK", "doubleSided": true,
      "pbrMetallicRoughness": {"roughnessFactor": 0.25, "baseColorTexture": {"index": 0,
        "extensions": {"KHR_texture_transform": {"offset": [0.5, 0.25], "texCoord": 1}}}}}])",
                   replaced(triangle_json, R"({"POSITION": 0})", R"({"POSITION": 0}, "material": 1)")))
          .value();
  const Material& material = file.model.materials[file.model.meshes[0].material];
  EXPECT_TRUE(material.name == "skin" && material.alpha == Alpha::mask && material.double_sided);
  EXPECT_EQ(material.roughness, 0.25f);
  const TextureMap& map = material.maps[colour_map];
  EXPECT_TRUE(map.image == -1 && map.uv_set == 1 && map.blocky && map.wrap_u == Wrap::clamp &&
              map.wrap_v == Wrap::repeat);
  EXPECT_EQ(map.offset, vec2(0.5f, 0.25f));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("needs skin.png, which is missing")));
  EXPECT_EQ(file.files.back(), folder / "model/skin.png");
}

TEST_F(ModelFiles, ReadBothVersionsOfVrm) {
  std::string json = replaced(triangle_json, R"("mesh": 0})",
                              R"("mesh": 0, "children": [2, 1]}, {"name": "l"}, {"name": "r"})");
  json = with(R"("materials": [{"name": "eye"}])",
              replaced(json, R"({"POSITION": 0})", R"({"POSITION": 0}, "targets": [{"POSITION": 0}])"));
  const Model3d older = read(with(R"("extensions": {"VRM": {
    "humanoid": {"humanBones": [{"bone": "head", "node": 0}, {"bone": "leftEye", "node": 1}, {"bone": "rightEye", "node": -1}]},
    "firstPerson": {"lookAtTypeName": "BlendShape", "firstPersonBoneOffset": {"x": 0, "y": 0.1, "z": 0.2},
      "lookAtHorizontalOuter": {"xRange": 45, "yRange": 0.5}},
    "blendShapeMaster": {"blendShapeGroups": [{"presetName": "lookup", "binds": [{"mesh": 0, "index": 0, "weight": 40}],
      "materialValues": [{"materialName": "eye", "propertyName": "_MainTex_ST", "targetValue": [1, 1, 0.25, 0.125]}]}]}}})",
                                  json));
  const Model3d newer = read(with(R"("extensions": {"VRMC_vrm": {
    "humanoid": {"humanBones": {"head": {"node": 0}, "leftEye": {"node": 1}}},
    "lookAt": {"type": "expression", "offsetFromHeadBone": [0, 0.1, -0.2],
      "rangeMapHorizontalOuter": {"inputMaxValue": 45, "outputScale": 0.5}},
    "expressions": {"preset": {"lookUp": {"morphTargetBinds": [{"node": 0, "index": 0, "weight": 0.4}],
      "textureTransformBinds": [{"material": 0, "offset": [0.25, -0.125]}]}}}}})",
                                  json));
  EXPECT_EQ(older.character.forward.z, -1);
  EXPECT_EQ(newer.character.forward.z, 1);
  for (const Model3d* model : {&older, &newer}) {
    EXPECT_EQ(model->nodes.at(model->character.left_eye).name, "l");
    EXPECT_EQ(model->character.right_eye, -1);
    const LookAt& look = model->character.look_at.value();
    EXPECT_TRUE(look.by_expression && look.outer.input_deg == 45 && look.outer.output == 0.5f &&
                look.up.output == 1);
    EXPECT_TRUE(is_near(look.origin, {0, 0.1f, -0.2f}));
    EXPECT_FLOAT_EQ(look.look_up.morphs.at(0).weight, 0.4f);
    EXPECT_EQ(look.look_up.textures.at(0).offset, vec2(0.25f, -0.125f));
  }
}

TEST_F(ModelFiles, RefuseEveryTruncationOfAGlb) {
  std::string json = replaced(triangle_json, R"("uri": "a.bin",)", "");
  json.resize(json.size() / 4 * 4 + 4, ' ');
  const auto length = static_cast<std::uint32_t>(json.size());
  const std::string glb = "glTF" + packed<std::uint32_t>({2, length + 28 + 116, length}) + "JSON" + json +
                          packed<std::uint32_t>({116}) + "BIN" + '\0' + triangle_bin();
  EXPECT_TRUE(is_near(top_corner(read(glb, "a.GLB")), {1, 2, 0}));
  for (std::size_t kept = 1; kept < glb.size(); ++kept)
    ASSERT_THAT(refusal(glb.substr(0, kept), "a.glb"), HasSubstr("a.glb: is damaged or cut short")) << kept;
}

TEST_F(ModelFiles, NameTheCauseOfARefusal) {
  const std::string outside = utf8(write("../a.bin", triangle_bin()));
  std::filesystem::create_symlink(outside, folder / "model/link.bin");
  write("short.bin", "abcd");
  write("nan.bin", packed<float>({NAN}) + triangle_bin());
  for (const auto& [old, changed, cause] : std::initializer_list<std::array<std::string, 3>>{
           {"a.bin", "../a.bin", "outside its folder"},
           {"a.bin", "%2E%2E/a.bin", "outside its folder"},
           {"a.bin", outside, "outside its folder"},
           {"a.bin", "link.bin", "outside its folder"},
           {"a.bin", "b.bin", "needs b.bin, which is missing"},
           {"a.bin", "short.bin", "short.bin has 4 bytes, where 116 are needed"},
           {"a.bin", "nan.bin", "not finite"},
           {"2.0", "1.0", "is not glTF 2"},
           {"{", R"({"extensionsRequired": ["EXT_new_shapes"],)", "needs the glTF extension EXT_new_shapes"},
           {R"("mesh": 0})", R"("mesh": 0, "children": [0]})", "loop"},
           {R"("mesh": 0})", R"("mesh": 0}, {"children": [2]}, {"children": [1]})", "loop"},
           {R"("mesh": 0)", R"("mesh": 7)", R"("meshes" has no item 7)"},
           {R"("count": 3)", R"("count": 30)", "past the end"},
           {R"("count": 3)", R"("count": 2000000000)", "which is the limit"},
           {R"({"POSITION": 0})", R"({"POSITION": 0}, "mode": 0)", "no triangles"}})
    EXPECT_THAT(refusal(replaced(triangle_json, old, changed)), HasSubstr(cause)) << changed;

  std::string chain = R"("children": [1]})";
  for (int node = 2; node < 600; ++node) chain += R"(, {"children": [)" + std::to_string(node) + "]}";
  EXPECT_THAT(refusal(replaced(triangle_json, R"("mesh": 0})", chain + R"(, {"mesh": 0})")),
              HasSubstr("500 levels"));
}

TEST_F(ModelFiles, SurviveAnyOneWrongDigit) {
  const std::string json =
      with(R"("skins": [{"joints": [0]}], "animations": [{"samplers": [{"input": 1, "output": 2,
    "interpolation": "CUBICSPLINE"}], "channels": [{"sampler": 0, "target": {"node": 0, "path": "scale"}}]}])",
           replaced(triangle_json, R"("mesh": 0)", R"("mesh": 0, "skin": 0)"));
  for (std::size_t i = 0; i < json.size(); ++i) {
    if (json[i] < '0' || json[i] > '9') continue;
    for (const char* digit : {"0", "1", "4", "-1", "1e99", "[]"}) {
      const Result<ModelFile> file = attempt(std::string(json).replace(i, 1, digit));
      EXPECT_TRUE(file ? std::isfinite(top_corner(file->model).x)
                       : file.error().message.contains("a.gltf: "));
    }
  }
}

TEST_F(ModelFiles, ShowEachInstance) {
  const std::string json = replaced(triangle_json, R"("mesh": 0})", R"("mesh": 0, "scale": [2, 2, 2],
    "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 2}}}})");
  const Model3d model = read(json);
  EXPECT_EQ(std::ranges::count_if(model.nodes, [](const Node& node) { return !node.meshes.empty(); }), 6);
  EXPECT_TRUE(is_near(top_corner(model), {10, 20, 8}));
  EXPECT_THAT(refusal(replaced(json, R"("count": 6)", R"("count": 2000000000)")),
              HasSubstr("nodes and instances"));
}

TEST_F(ModelFiles, ReadMaterialExtensionsAndNameTheRest) {
  // The PNG is one white pixel.
  const Model3d model = read(with(R"("extensionsRequired": ["KHR_texture_basisu"],
    "extensionsUsed": ["KHR_materials_sheen", "KHR_materials_iridescence", "KHR_lights_punctual"],
    "images": [{"uri": "a.ktx2"}, {"uri":
      "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg=="}],
    "textures": [{"extensions": {"KHR_texture_basisu": {"source": 0}}}, {"source": 1}],
    "materials": [
      {"extensions": {"KHR_materials_pbrSpecularGlossiness":
        {"diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0.8, 0.3], "glossinessFactor": 0.75}}},
      {"extensions": {"KHR_materials_pbrSpecularGlossiness":
        {"diffuseFactor": [0.5, 0.2, 0, 1], "specularFactor": [0.04, 0.04, 0.04]}}},
      {"extensions": {"KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0, 0],
        "glossinessFactor": 0.8, "specularGlossinessTexture": {"index": 1}}}},
      {"pbrMetallicRoughness": {"metallicRoughnessTexture": {"index": 0}}, "extensions": {
        "KHR_materials_sheen": {"sheenColorFactor": [1, 0, 1]}, "KHR_materials_transmission": {"transmissionFactor": 1},
        "KHR_materials_clearcoat": {"clearcoatFactor": 0.5, "clearcoatTexture": {"index": 1}},
        "KHR_materials_volume": {"attenuationColor": [1, 0.5, 0], "attenuationDistance": 1, "thicknessFactor": 2}}}])"));
  const std::vector<Material>& all = model.materials;
  EXPECT_TRUE(is_near(all[0].colour, {1, 0.8f, 0.3f, 1}, 1e-3f));
  EXPECT_TRUE(is_near(vec2(all[0].metallic, all[0].roughness), {1, 0.25f}));
  EXPECT_TRUE(is_near(all[1].colour, {0.5f, 0.2f, 0, 1}, 1e-3f));
  EXPECT_NEAR(all[1].metallic, 0, 1e-3f);
  EXPECT_EQ(model.images.at(all[2].maps[colour_map].image)[0], Rgba8(255, 0, 0, 255));
  EXPECT_EQ(model.images.at(all[2].maps[metal_rough_map].image)[0], Rgba8(0, 51, 255, 255));
  EXPECT_EQ(all[3].sheen, vec3(1, 0, 1));
  EXPECT_EQ(vec3(all[3].metallic, all[3].clearcoat, all[3].transmission), vec3(0, 0.5f, 1));
  EXPECT_TRUE(is_near(all[3].attenuation, {1, 0.25f, 0}));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("without KHR_materials_iridescence"),
                                    HasSubstr("without its KTX2 textures"),
                                    HasSubstr("without the map clearcoatTexture")));
}

TEST_F(ModelFiles, FindWhereAVrmFacesWhenItsRootIsTurned) {
  // A quarter turn, from +z to +x.
  const std::string json =
      replaced(triangle_json, R"("mesh": 0})", R"("mesh": 0, "rotation": [0, 0.7071068, 0, 0.7071068],
    "children": [1, 2]}, {"translation": [1, 0, 0], "rotation": [1, 0, 0, 0]}, {"translation": [-1, 0, 0]})");
  for (const std::string bones :
       {R"("head": {"node": 1}, "leftUpperArm": {"node": 1}, "rightUpperArm": {"node": 2})",
        R"("leftEye": {"node": 1}, "rightEye": {"node": 2})", R"("head": {"node": 2})"}) {
    const Model3d model =
        read(with(R"("extensions": {"VRMC_vrm": {"humanoid": {"humanBones": {)" + bones + "}}}}", json));
    EXPECT_TRUE(is_near(glm::normalize(model.character.facing.value()), {1, 0, 0})) << bones;
  }
}

}  // namespace
}  // namespace oriel::test
