#include <gmock/gmock.h>

#include <format>

#include "io/model_files.hpp"
#include "support/near.hpp"

namespace oriel::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const char* const ply_triangle =
    "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
    "property uchar red\nproperty uchar green\nproperty uchar blue\nelement face 1\n"
    "property list uchar int vertex_indices\nend_header\n0 0 0 255 0 0\n1 0 0 255 0 0\n0 2 0 255 0 0\n3 0 1 "
    "2\n";
const char* const stl_triangle =
    "solid a\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 0 "
    "2\nendloop\nendfacet\nendsolid a\n";
const char* const dae_triangle = R"(<?xml version="1.0"?><COLLADA version="1.4.1">
  <asset><unit meter="0.01"/><up_axis>Z_UP</up_axis></asset>
  <library_geometries><geometry id="g"><mesh><source id="s"><float_array id="f" count="9">0 0 0 100 0 0 0 0 200</float_array>
    <technique_common><accessor source="#f" count="3" stride="3"><param name="X" type="float"/>
    <param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common></source>
    <vertices id="v"><input semantic="POSITION" source="#s"/></vertices>
    <triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles></mesh></geometry>
  </library_geometries><library_nodes><node id="n"><instance_geometry url="#g"/></node></library_nodes>
  <library_visual_scenes><visual_scene id="w"><node><instance_node url="#n"/></node></visual_scene></library_visual_scenes>
  <scene><instance_visual_scene url="#w"/></scene></COLLADA>)";

TEST_F(ModelFiles, ReadPlyStlAndColladaUpright) {
  for (const auto& [text, name] :
       {std::pair(ply_triangle, "a.ply"), {stl_triangle, "a.stl"}, {dae_triangle, "a.dae"}}) {
    EXPECT_TRUE(is_near(top_corner(read(text, name)), {1, 2, 0})) << name;
    const std::string whole = text;
    for (std::size_t i = 0; i < whole.size(); ++i) {
      if (whole[i] < '0' || whole[i] > '9') continue;
      for (const std::string& damaged : {whole.substr(0, i), std::string(whole).replace(i, 1, "4"),
                                         std::string(whole).replace(i, 1, "99999")}) {
        const Result<ModelFile> file = attempt(damaged, name);
        EXPECT_TRUE(file ? std::isfinite(top_corner(file->model).x) : file.error().message.contains(name));
      }
    }
  }
  const Model3d scan = read(ply_triangle, "a.ply");
  EXPECT_EQ(scan.meshes.at(0).colours.at(0) * scan.materials.at(0).colour, vec4(1, 0, 0, 1));
  EXPECT_THAT(refusal(replaced(ply_triangle, "vertex 3", "vertex 2000000000"), "a.ply"),
              HasSubstr("cut short"));
  EXPECT_THAT(
      refusal(replaced(dae_triangle, R"(<instance_geometry url="#g"/>)", R"(<instance_node url="#n"/>)"),
              "a.dae"),
      HasSubstr("500 levels"));
  EXPECT_TRUE(is_model_file_name("a.usdz"));
  EXPECT_THAT(refusal("PK", "a.usdz"), HasSubstr("export it as glTF"));
}

TEST_F(ModelFiles, ReadObjNumbersHoweverTheyAreWritten) {
  write("a.1.mtl", "newmtl v.1\nKd .5 1. 0\n");
  for (const std::string number : {".1", "-.1", "+.1", "1.", "-1.e-1", ".1E1", "0.1"}) {
    // With a spare vertex, one that is dropped would shift the others and not fail.
    const Model3d model =
        read(std::format("mtllib a.1.mtl\nv {0} 0 {0}\nv\t2 {0} 0\r\nv 0 3 \\\n.5\nv 9 9 9\n"
                         "vt {0} .25\nvn .6 0 .8\nusemtl v.1\nf 1/1/1 2/1/1 3/1/1\n",
                         number),
             "a.obj");
    const float value = std::stof(number);
    const Mesh& mesh = model.meshes.at(0);
    EXPECT_TRUE(is_near(mesh.positions.at(0), {value, 0, value})) << number;
    EXPECT_TRUE(is_near(mesh.positions.at(1), {2, value, 0})) << number;
    EXPECT_TRUE(is_near(mesh.positions.at(2), {0, 3, 0.5f})) << number;
    EXPECT_TRUE(is_near(mesh.uvs[0].at(0), {value, 0.75f})) << number;
    EXPECT_TRUE(is_near(mesh.normals.at(0), {0.6f, 0, 0.8f})) << number;
    EXPECT_EQ(model.materials[mesh.material].colour, vec4(0.5f, 1, 0, 1));
  }
  EXPECT_THAT(warnings, ElementsAre());
}

TEST_F(ModelFiles, ReadObjAsWindowsSavesIt) {
  write("Paint.MTL", "newmtl red\r\nKd 1 0 0.5\r\nd 0.5\r\n");
  const std::string faces =
      "v 0 0 0\r\nv 1 0 0\r\nv 1 2 0\r\nv 0 2 0\r\nvt 0 0.25\r\nusemtl red\r\nf 1/1 2/1 3/1 4/1\r\n";
  const Model3d model = read("\xEF\xBB\xBFmtllib C:\\work\\paint.mtl\r\n" + faces, "a.obj");
  const Mesh& mesh = model.meshes.at(0);
  EXPECT_EQ(mesh.indices.size(), 6);
  EXPECT_EQ(mesh.uvs[0].at(0), vec2(0, 0.75f));
  EXPECT_TRUE(is_near(mesh.normals.at(0), {0, 0, 1}));
  EXPECT_EQ(model.materials[mesh.material].colour, vec4(1, 0, 0.5f, 0.5f));
  EXPECT_THAT(warnings, ElementsAre());

  EXPECT_TRUE(is_near(top_corner(read("mtllib gone.mtl\n" + faces, "a.obj")), {1, 2, 0}));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("needs gone.mtl")));
  EXPECT_THAT(refusal(faces + "f 1 2 9\n", "a.obj"), HasSubstr("is damaged"));
}

const char* const painted_triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl paint \nf 1/1 2/1 3/1\n";

TEST_F(ModelFiles, ReadTheOptionsOfAnMtlsTextures) {
  struct Case {
    std::string options;
    vec2 scale;
    vec2 offset;
  };
  for (const auto& [options, scale, offset] :
       std::initializer_list<Case>{{"", {1, 1}, {0, 0}},
                                   {"-s 4 2 1 -o 0.5 -0.25 0", {4, 2}, {0.5f, -0.75f}},
                                   {"-o 0.5 -s 4 2", {4, 2}, {0.5f, -1}},
                                   {"-bm 2\t-mm 0 1 -s 3 -clamp on", {3, 1}, {0, 0}}}) {
    write("a b.mtl", "newmtl paint\t\r\n  map_Kd " + options + " 2k wood.png \r\n");
    warnings.clear();
    const Model3d model = read(std::string("mtllib a b.mtl \t\n") + painted_triangle, "a.obj");
    const TextureMap& map = model.materials[model.meshes.at(0).material].maps[colour_map];
    EXPECT_EQ(map.scale, scale) << options;
    EXPECT_EQ(map.offset, offset) << options;
    EXPECT_EQ(map.wrap_u == Wrap::clamp, options.contains("-clamp"));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("needs 2k wood.png, which"))) << options;
  }
}

TEST_F(ModelFiles, ListTheirFilesWithoutReadingThem) {
  const Path library = write("a.mtl", "newmtl paint\nmap_Kd -s 2 2 colour.png\nmap_Ks \"shine.png\"\n");
  const Path obj = write("a.obj", std::string("mtllib a.mtl\n") + painted_triangle);
  EXPECT_THAT(files_of_model(obj),
              ElementsAre(obj, library, folder / "model/colour.png", folder / "model/shine.png"));
  const Path gltf =
      write("a.gltf", with(R"("images": [{"uri": "data:,"}, {"uri": "a%20b.png"}, {"bufferView": 0}])"));
  EXPECT_THAT(files_of_model(gltf), ElementsAre(gltf, folder / "model/a.bin", folder / "model/a b.png"));
  const Path damaged = write("b.glb", "glTF");
  EXPECT_THAT(files_of_model(damaged), ElementsAre(damaged));
}

TEST_F(ModelFiles, BringFbxToMetresWithYUp) {
  const std::string fbx = R"(; FBX 7.4.0 project file
FBXHeaderExtension:  {
  FBXVersion: 7400
}
GlobalSettings:  {
  Properties70:  {
    P: "UpAxis", "int", "Integer", "",2
    P: "UpAxisSign", "int", "Integer", "",1
    P: "FrontAxis", "int", "Integer", "",1
    P: "FrontAxisSign", "int", "Integer", "",-1
    P: "CoordAxis", "int", "Integer", "",0
    P: "CoordAxisSign", "int", "Integer", "",1
    P: "UnitScaleFactor", "double", "Number", "",2.54
  }
}
Objects:  {
  Geometry: 1, "Geometry::", "Mesh" {
    Vertices: *9 {
      a: 0,0,0,100,0,0,0,0,200
    }
    PolygonVertexIndex: *3 {
      a: 0,1,-3
    }
  }
  Model: 2, "Model::LeftEye", "Mesh" {
    Version: 232
    Properties70:  {
      P: "Lcl Translation", "Lcl Translation", "", "A",0,-50,0
    }
  }
}
Connections:  {
  C: "OO",2,0
  C: "OO",1,2
}
)";
  const Model3d model = read(fbx, "a.fbx");
  EXPECT_TRUE(is_near(top_corner(model), {2.54f, 5.08f, 1.27f}));
  EXPECT_EQ(model.nodes.back().name, "LeftEye");
  EXPECT_THAT(refusal(fbx.substr(0, fbx.find("100,")), "a.fbx"), HasSubstr("is damaged or cut short"));
}

}  // namespace
}  // namespace oriel::test
