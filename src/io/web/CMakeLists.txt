find_package(PkgConfig REQUIRED)
# Only the header: its CMake package would link libraries for TLS and compression, which loopback has no use for.
find_path(HTTPLIB_FOLDER httplib.h REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)

oriel_module(web PLUMBING
  SOURCES
    camera_move.cpp first_view.cpp glb.cpp glb_materials.cpp layer_model.cpp page.cpp preview.cpp straight_textures.cpp
  PUBLIC oriel_io oriel_model nlohmann_json::nlohmann_json
  PRIVATE PkgConfig::GLIB ZLIB::ZLIB)
target_include_directories(oriel_web SYSTEM PRIVATE ${HTTPLIB_FOLDER})
# It holds the player, so a change to that compiles nothing else.
set_source_files_properties(page.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(oriel_web web_player)
target_include_directories(oriel_web PRIVATE ${PROJECT_BINARY_DIR}/web)

oriel_test(web SOURCES io/web_vectors_test.cpp LINK oriel_model nlohmann_json::nlohmann_json)
if(ORIEL_TESTS)
  target_compile_definitions(web_test PRIVATE VECTORS="${PROJECT_SOURCE_DIR}/tests/vectors.json")
endif()
