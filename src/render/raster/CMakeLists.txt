foreach(shader depth raster sphere)
  oriel_shaders(${shader}_shader.inc ${shader}.wgsl)
endforeach()

oriel_module(raster
  SOURCES attachments.cpp loaded_model.cpp mesh_renderer.cpp mipmaps.cpp pipelines.cpp sphere_renderer.cpp
  PUBLIC oriel_model oriel_render
  PRIVATE ${WGPU_LIBRARY})
target_include_directories(oriel_raster PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

oriel_test(panorama SOURCES render/panorama_test.cpp LINK oriel_raster oriel_prepare)
oriel_test(raster SOURCES render/raster_test.cpp LINK oriel_raster)
