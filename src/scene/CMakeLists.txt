oriel_module(scene SOURCES layered_image.cpp sphere_sampling.cpp PUBLIC oriel_view)

oriel_module(model
  SOURCES posture.cpp room.cpp shapes.cpp builtin/deep_field.cpp builtin/flower.cpp
  PUBLIC oriel_view)
