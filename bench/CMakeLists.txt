find_package(benchmark REQUIRED)

add_executable(oriel-bench
  gaussian_bench.cpp gpu_clock.cpp main.cpp photo_bench.cpp quilt_bench.cpp raster_bench.cpp sphere_bench.cpp
  splat_bench.cpp stereo_bench.cpp subject.cpp transition_bench.cpp)
target_include_directories(oriel-bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(oriel-bench
  PRIVATE oriel_gaussians oriel_prepare oriel_raster oriel_render oriel_stereo benchmark::benchmark)
oriel_uses_headers(oriel oriel-bench)

if(TARGET oriel_python)
  add_executable(oriel-frame-timer frame_timer.cpp)
  target_link_libraries(oriel-frame-timer PRIVATE oriel::oriel)
endif()

if(TARGET with_drawn_faces)
  add_executable(oriel-track-bench track_bench.cpp)
  target_include_directories(oriel-track-bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(oriel-track-bench PRIVATE oriel_live with_drawn_faces benchmark::benchmark)
  oriel_uses_headers(oriel oriel-track-bench)
endif()
