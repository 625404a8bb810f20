foreach(shader raster sphere)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shader}.wgsl)
  file(READ ${shader}.wgsl wgsl)
  file(CONFIGURE OUTPUT ${shader}_shader.inc CONTENT "R\"wgsl(@wgsl@)wgsl\"" @ONLY)
endforeach()

oriel_module(raster
  SOURCES loaded_model.cpp mipmaps.cpp pipelines.cpp raster.cpp sphere_raster.cpp targets.cpp
  PUBLIC oriel_model oriel_render
  PRIVATE ${WGPU_LIBRARY})
target_include_directories(oriel_raster PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

oriel_test(panorama SOURCES render/panorama_test.cpp LINK oriel_raster oriel_prepare)
oriel_test(raster SOURCES render/raster_test.cpp LINK oriel_raster)
