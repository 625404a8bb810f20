find_package(PkgConfig REQUIRED)
pkg_check_modules(VIPS REQUIRED IMPORTED_TARGET vips-cpp)

oriel_module(io
  SOURCES
    input_file.cpp
    image/picture.cpp image/still.cpp image/vips.cpp
    depth/depth_file.cpp depth/holes.cpp depth/inverse_depth.cpp depth/raw_array.cpp depth/terraces.cpp
  PUBLIC oriel_core
  PRIVATE PkgConfig::VIPS)
# The old interface defines Rect as a macro.
target_compile_definitions(oriel_io PRIVATE VIPS_DISABLE_COMPAT)

add_subdirectory(video)
