# What the live window decides, with no window system in it.
oriel_module(viewer_logic PLUMBING
  SOURCES
    logic/audience.cpp logic/calibration.cpp logic/desk.cpp logic/file_watch.cpp logic/frame_pipe.cpp
    logic/key_recorder.cpp logic/loader.cpp logic/painter.cpp logic/playlist.cpp logic/remote.cpp logic/render_scale.cpp
    logic/screenshots.cpp logic/settings.cpp logic/scene_switcher.cpp logic/steering.cpp logic/world_view.cpp
  PUBLIC oriel_job)
target_include_directories(oriel_viewer_logic PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
oriel_test(viewer SOURCES viewer/logic_test.cpp viewer/osc_test.cpp viewer/scene_switcher_test.cpp LINK oriel_viewer_logic)

find_package(SDL3 REQUIRED)
# Not its CMake package, which would link SDL 2 for a back end that is not used. SDL 3 must come first, as the
# two share names.
find_library(IMGUI_LIBRARY imgui REQUIRED)
oriel_module(viewer PLUMBING
  SOURCES
    calibrate.cpp view.cpp
    ui/calibration_pages.cpp ui/controls.cpp ui/desktop.cpp ui/display_size.cpp ui/imgui_adapter.cpp
    ui/overlays.cpp
  PUBLIC oriel_viewer_logic
  PRIVATE SDL3::SDL3 ${IMGUI_LIBRARY})

# Xlib's macros would break any file after it in a unit.
set_source_files_properties(ui/display_size.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(LINUX)
  find_package(X11 REQUIRED COMPONENTS Xrandr)
  target_compile_definitions(oriel_viewer PRIVATE ORIEL_HAS_XRANDR)
  target_link_libraries(oriel_viewer PRIVATE X11::Xrandr)
endif()
