find_package(PkgConfig REQUIRED)
pkg_check_modules(libuv REQUIRED IMPORTED_TARGET GLOBAL libuv)
find_package(tomlplusplus REQUIRED)

oriel_module(track
  SOURCES
    dark_spot.cpp face.cpp face_light.cpp face_lock.cpp head.cpp iris.cpp portrait_eye.cpp tracker.cpp
    follower.cpp opentrack.cpp predictor.cpp profile.cpp trace.cpp udp_link.cpp
  PUBLIC oriel_scene
  PRIVATE PkgConfig::libuv tomlplusplus::tomlplusplus)

oriel_test(track SOURCES track/files_test.cpp track/motion_test.cpp track/opentrack_test.cpp LINK oriel_track)
