oriel_module(photo
  SOURCES arguments.cpp layers.cpp photo.cpp placement.cpp resample.cpp scene.cpp window_scene.cpp
  PUBLIC oriel_depth_map oriel_prepare oriel_render)
oriel_test(photo SOURCES photo/api_test.cpp LINK oriel_photo)
