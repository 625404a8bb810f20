find_package(assimp REQUIRED)
find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)

oriel_module(model_file PLUMBING
  SOURCES
    assimp_materials.cpp assimp_scene.cpp collada.cpp gltf_document.cpp gltf_draco.cpp gltf_materials.cpp
    gltf_plain.cpp model_file.cpp model_folder.cpp mtl.cpp obj.cpp specular_glossiness.cpp vrm.cpp
  PUBLIC oriel_io oriel_model
  PRIVATE
    assimp::assimp draco::draco meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json oriel_gaussian_file
    PkgConfig::VIPS pugixml::pugixml)

oriel_test(model_file SOURCES io/gltf_test.cpp io/model_file_test.cpp
  LINK oriel_model_file draco::draco meshoptimizer::meshoptimizer)
