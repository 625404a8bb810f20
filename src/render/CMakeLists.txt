find_package(hwy REQUIRED)
find_library(WGPU_LIBRARY wgpu_native REQUIRED)
find_path(WGPU_INCLUDE_DIR wgpu.h PATH_SUFFIXES webgpu REQUIRED)

# The shaders are compiled into the program as one module, since WGSL has no includes.
set(shaders sample/sample.wgsl march/plan.wgsl march/march.wgsl warp/warp.wgsl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shaders})
set(wgsl "")
foreach(shader IN LISTS shaders)
  file(READ ${shader} text)
  string(APPEND wgsl "R\"wgsl(${text})wgsl\"\n")
endforeach()
file(CONFIGURE OUTPUT shaders.inc CONTENT "@wgsl@" @ONLY)

oriel_module(render
  SOURCES
    renderer.cpp
    gpu/device.cpp
    gpu/frame_pass.cpp
    gpu/gpu_renderer.cpp
    march/march_reference.cpp
    march/plan.cpp
    sample/sample.cpp
    warp/warp_reference.cpp
  KERNELS march/march_simd.cpp warp/warp_simd.cpp
  PUBLIC oriel_scene
  PRIVATE hwy::hwy ${WGPU_LIBRARY})
target_include_directories(oriel_render PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(oriel_render SYSTEM PUBLIC ${WGPU_INCLUDE_DIR})

oriel_test(render
  SOURCES render/agreement_test.cpp render/geometry_test.cpp render/renderer_test.cpp
  LINK oriel_render oriel_prepare hwy::hwy)

add_subdirectory(raster)
