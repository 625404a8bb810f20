find_package(hwy REQUIRED)
oriel_module(prepare
  SOURCES
    debug_pictures.cpp
    disparity.cpp
    flood.cpp
    hidden_depth.cpp
    matte.cpp
    patch_cost.cpp
    patch_fill.cpp
    peel.cpp
    prepare.cpp
    pyramid.cpp
    ramps.cpp
    sheet.cpp
    smooth_fill.cpp
    snap.cpp
  PUBLIC oriel_scene
  PRIVATE hwy::hwy)
