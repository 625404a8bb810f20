find_package(ZLIB REQUIRED)
find_package(zstd REQUIRED)

oriel_module(gaussian_file
  SOURCES gaussian_file.cpp ply.cpp ply_gaussians.cpp point_cloud.cpp spz.cpp spz_writer.cpp stored.cpp
  PUBLIC oriel_io oriel_scene
  PRIVATE ZLIB::ZLIB zstd::libzstd_shared)

oriel_test(gaussian_file SOURCES io/gaussian_file_test.cpp LINK oriel_gaussian_file ZLIB::ZLIB zstd::libzstd_shared)
