# Depth from the two eyes of a stereo picture.
find_package(hwy REQUIRED)
oriel_module(stereo
  SOURCES alignment.cpp consistency.cpp eyes.cpp gaps.cpp match.cpp other_eye.cpp pair_depth.cpp refine.cpp tie_points.cpp
  KERNELS aligned.cpp semi_global.cpp
  PUBLIC oriel_scene
  PRIVATE hwy::hwy)
oriel_test(stereo SOURCES prepare/stereo_test.cpp LINK oriel_stereo hwy::hwy)
