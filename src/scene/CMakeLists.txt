oriel_module(scene SOURCES colour_space.cpp gaussians.cpp layered_image.cpp pixels.cpp sphere_sampling.cpp PUBLIC oriel_view)

oriel_module(model
  SOURCES
    lamps.cpp posture.cpp room.cpp shapes.cpp skeleton.cpp
    builtin/deep_field.cpp builtin/flower.cpp builtin/watcher.cpp
    gaze/aim_eyes.cpp gaze/body.cpp gaze/find_eyes.cpp gaze/life.cpp gaze/names.cpp gaze/reach.cpp gaze/solver.cpp
  PUBLIC oriel_view)
oriel_test(model SOURCES scene/character_test.cpp scene/gaze_test.cpp scene/posture_test.cpp LINK oriel_model)
