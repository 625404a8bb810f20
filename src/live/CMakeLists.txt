oriel_module(live PLUMBING
  SOURCES osc.cpp pose_feed.cpp pose_source.cpp tracking_files.cpp
  PUBLIC oriel_faces oriel_track oriel_video
  PRIVATE oriel_io)

if(ORIEL_TESTS AND ORIEL_FACE_MODELS)
  set(generator ${PROJECT_SOURCE_DIR}/tests/cli/faces.py)
  set(drawn_faces ${CMAKE_CURRENT_BINARY_DIR}/drawn_faces.y4m)
  add_custom_command(OUTPUT ${drawn_faces} COMMAND Python::Interpreter ${generator} ${drawn_faces} DEPENDS ${generator})
  add_custom_target(drawn_faces DEPENDS ${drawn_faces})
  add_library(with_drawn_faces INTERFACE)
  add_dependencies(with_drawn_faces drawn_faces)
  target_compile_definitions(with_drawn_faces INTERFACE DRAWN_FACES="${drawn_faces}")
  oriel_test(tracking SOURCES live/tracking_test.cpp LINK oriel_live with_drawn_faces)
endif()
