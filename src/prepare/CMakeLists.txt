find_package(hwy REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(TBB REQUIRED)
oriel_module(prepare
  SOURCES
    cliffs.cpp
    debug_pictures.cpp
    denoise.cpp
    disparity.cpp
    filler.cpp
    flood.cpp
    hidden_depth.cpp
    learned_fill.cpp
    matte.cpp
    mesher.cpp
    outline.cpp
    patch_fill.cpp
    peel.cpp
    prepare.cpp
    pyramid.cpp
    ramps.cpp
    sheet.cpp
    smooth_fill.cpp
    snap.cpp
    sphere_depth.cpp
    sphere_layers.cpp
  KERNELS patch_cost.cpp
  PUBLIC oriel_scene
  PRIVATE hwy::hwy meshoptimizer::meshoptimizer)
oriel_test(prepare
  SOURCES prepare/fill_test.cpp prepare/layers_test.cpp prepare/outline_test.cpp
  LINK oriel_prepare oriel_render TBB::tbb)
