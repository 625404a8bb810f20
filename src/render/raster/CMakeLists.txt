set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS raster.wgsl)
file(READ raster.wgsl wgsl)
file(CONFIGURE OUTPUT raster_shader.inc CONTENT "R\"wgsl(@wgsl@)wgsl\"" @ONLY)

oriel_module(raster
  SOURCES loaded_model.cpp mipmaps.cpp pipelines.cpp raster.cpp
  PUBLIC oriel_model oriel_render
  PRIVATE ${WGPU_LIBRARY})
target_include_directories(oriel_raster PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
