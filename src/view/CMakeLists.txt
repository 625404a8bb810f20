find_package(glm REQUIRED)
oriel_module(view
  SOURCES
    camera.cpp composition.cpp effects.cpp facing_plane.cpp framing.cpp keyframes.cpp layout.cpp motion.cpp shot.cpp
    screen_pose.cpp sphere.cpp sphere_shot.cpp sphere_window.cpp subject.cpp window.cpp window_photo.cpp
  PUBLIC oriel_core glm::glm-header-only)
oriel_test(view
  SOURCES view/camera_test.cpp view/keyframes_test.cpp view/layout_test.cpp view/shot_test.cpp view/sphere_shot_test.cpp
    view/subject_test.cpp view/window_test.cpp
  LINK oriel_view)
