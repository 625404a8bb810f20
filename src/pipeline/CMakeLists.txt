oriel_module(clip SOURCES clip.cpp PUBLIC oriel_render oriel_video)
oriel_test(clip SOURCES pipeline/clip_test.cpp LINK oriel_clip decode_video)

oriel_module(tracking
  SOURCES eye_tracker.cpp face_models.cpp job_files.cpp own_file.cpp pose_feed.cpp pose_source.cpp track_job.cpp
    tracking_files.cpp
  PUBLIC oriel_track oriel_video
  PRIVATE oriel_infer oriel_io oriel_photo PkgConfig::libuv ${CMAKE_DL_LIBS})
# The macros of windows.h would break any file after it in a unit.
set_source_files_properties(own_file.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION "${WIN32}")
add_dependencies(oriel_tracking face_models)

if(ORIEL_TESTS AND ORIEL_FACE_MODELS)
  set(generator ${PROJECT_SOURCE_DIR}/tests/cli/faces.py)
  set(drawn_faces ${CMAKE_CURRENT_BINARY_DIR}/drawn_faces.y4m)
  add_custom_command(OUTPUT ${drawn_faces} COMMAND Python::Interpreter ${generator} ${drawn_faces} DEPENDS ${generator})
  add_custom_target(drawn_faces DEPENDS ${drawn_faces})
  add_library(with_drawn_faces INTERFACE)
  add_dependencies(with_drawn_faces drawn_faces)
  target_compile_definitions(with_drawn_faces INTERFACE DRAWN_FACES="${drawn_faces}")
  oriel_test(tracking SOURCES pipeline/tracking_test.cpp LINK oriel_tracking with_drawn_faces)
endif()

find_package(tomlplusplus REQUIRED)
oriel_module(pipeline
  SOURCES
    batch.cpp files.cpp files_read.cpp receipts.cpp
    depth_choice.cpp depth_estimate.cpp depth_meaning.cpp margins.cpp source.cpp
    exhibit.cpp model_stage.cpp
    footage.cpp footage_depth.cpp footage_job.cpp footage_layers.cpp footage_steadier.cpp
    camera_take.cpp keyframe_file.cpp
    photo_layers.cpp photo_stage.cpp portrait.cpp render_job.cpp subject_finder.cpp take.cpp window_take.cpp
    panorama_input.cpp panorama_layers.cpp panorama_stage.cpp panorama_take.cpp
  PUBLIC oriel_infer oriel_io oriel_model_file oriel_raster oriel_clip oriel_photo oriel_tracking
  PRIVATE tomlplusplus::tomlplusplus)

if(ORIEL_PROGRAM)
  oriel_module(export PLUMBING
    SOURCES export_job.cpp export_layers.cpp export_model.cpp export_portrait.cpp
    PUBLIC oriel_pipeline PRIVATE oriel_web)
endif()
