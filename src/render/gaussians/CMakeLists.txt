oriel_shaders(gaussians_shader.inc gaussians.wgsl)

oriel_module(gaussians
  SOURCES footprint.cpp gaussian_renderer.cpp gaussian_view.cpp gaussians_gpu.cpp gaussians_reference.cpp
  KERNELS gaussians_simd.cpp
  PUBLIC oriel_render
  PRIVATE hwy::hwy ${WGPU_LIBRARY})
target_include_directories(oriel_gaussians PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

oriel_test(gaussians SOURCES render/gaussians_test.cpp LINK oriel_gaussians hwy::hwy)
