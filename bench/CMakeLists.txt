find_package(benchmark REQUIRED)

add_executable(oriel-bench gpu_clock.cpp main.cpp photo_bench.cpp raster_bench.cpp subject.cpp)
target_link_libraries(oriel-bench PRIVATE oriel_prepare oriel_raster oriel_render benchmark::benchmark)
