find_package(hwy REQUIRED)
find_package(TBB REQUIRED)
find_library(WGPU_LIBRARY wgpu_native REQUIRED)
find_path(WGPU_INCLUDE_DIR wgpu.h PATH_SUFFIXES webgpu REQUIRED)

oriel_shaders(march_shaders.inc sample/sample.wgsl march/plan.wgsl march/march.wgsl warp/warp.wgsl)
oriel_shaders(splat_shaders.inc sample/sample.wgsl splat/splat.wgsl)
oriel_shaders(effects_shaders.inc effects/effects.wgsl)
oriel_shaders(layout_shaders.inc layout/layout.wgsl)
oriel_shaders(target_shaders.inc gpu/target.wgsl)
oriel_shaders(transition_shaders.inc transition/transition.wgsl)
oriel_shaders(yuv_shaders.inc gpu/yuv.wgsl)

oriel_module(render
  SOURCES
    compose.cpp context.cpp image_renderer.cpp placard.cpp pool.cpp target.cpp transfer.cpp yuv_readback.cpp
    effects/effects.cpp effects/effects_gpu.cpp effects/effects_reference.cpp effects/tiles.cpp
    gpu/abort_guard.cpp gpu/device.cpp gpu/kernel.cpp gpu/scene_textures.cpp
    layout/layout.cpp
    march/march_gpu.cpp march/march_reference.cpp march/plan.cpp
    sample/sample.cpp
    splat/flat_scene.cpp splat/splat_gpu.cpp splat/splat_reference.cpp splat/splat_view.cpp
    transition/transition.cpp
    warp/warp_reference.cpp
  KERNELS effects/effects_simd.cpp march/march_simd.cpp splat/splat_simd.cpp transition/transition_simd.cpp warp/warp_simd.cpp
  PUBLIC oriel_scene
  PRIVATE hwy::hwy ${WGPU_LIBRARY})
target_include_directories(oriel_render PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(oriel_render SYSTEM PUBLIC ${WGPU_INCLUDE_DIR})

oriel_test(render
  SOURCES render/agreement_test.cpp render/compose_test.cpp render/deep_test.cpp render/effects_test.cpp
    render/geometry_test.cpp render/renderer_test.cpp render/splat_test.cpp
  LINK oriel_render oriel_prepare hwy::hwy TBB::tbb)

if(ORIEL_TESTS AND NOT ORIEL_RENDERER_ONLY AND LINUX)
  find_library(LAVAPIPE_LIBRARY vulkan_lvp REQUIRED)
  add_library(failing_driver MODULE ${PROJECT_SOURCE_DIR}/tests/support/failing_driver.cpp)
  target_compile_definitions(failing_driver PRIVATE LAVAPIPE="${LAVAPIPE_LIBRARY}")
  set_target_properties(failing_driver PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endif()

add_subdirectory(raster)
add_subdirectory(gaussians)
