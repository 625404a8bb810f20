find_package(hwy REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(TBB REQUIRED)
oriel_module(prepare
  SOURCES
    band.cpp
    cliffs.cpp
    cut_out.cpp
    deblur.cpp
    debug_pictures.cpp
    deepen.cpp
    disparity.cpp
    filler.cpp
    flood.cpp
    hair.cpp
    heal.cpp
    hidden_depth.cpp
    junctions.cpp
    learned_fill.cpp
    least_cut.cpp
    matte.cpp
    mesher.cpp
    outlines.cpp
    patch_fill.cpp
    peel.cpp
    pinned.cpp
    plateaus.cpp
    poles.cpp
    prepare.cpp
    priors.cpp
    pyramid.cpp
    ramps.cpp
    reduce.cpp
    region.cpp
    repair.cpp
    samples.cpp
    settle.cpp
    sheet.cpp
    smooth_fill.cpp
    snap.cpp
    sphere_depth.cpp
    sphere_layers.cpp
    subject_region.cpp
    surfaces.cpp
    thin_things.cpp
    unmix.cpp
  KERNELS closed_form.cpp mixture.cpp patch_cost.cpp
  PUBLIC oriel_scene
  PRIVATE hwy::hwy meshoptimizer::meshoptimizer)
oriel_test(prepare
  SOURCES prepare/estimate_test.cpp prepare/fill_test.cpp prepare/front_test.cpp prepare/layers_test.cpp
    prepare/outline_test.cpp prepare/sizes_test.cpp prepare/thin_test.cpp
  LINK oriel_prepare oriel_render TBB::tbb)
