oriel_module(clip SOURCES clip.cpp PUBLIC oriel_video)
oriel_test(clip SOURCES pipeline/clip_test.cpp LINK oriel_clip decode_video)

oriel_module(tracking
  SOURCES face_models.cpp pose_feed.cpp pose_source.cpp track_job.cpp tracking_files.cpp
  PUBLIC oriel_track oriel_video
  PRIVATE oriel_infer oriel_io PkgConfig::libuv)
add_dependencies(oriel_tracking face_models)

oriel_module(pipeline
  SOURCES
    depth_choice.cpp depth_estimate.cpp source.cpp
    model_stage.cpp
    photo_layers.cpp photo_stage.cpp render_job.cpp take.cpp window_take.cpp
  PUBLIC oriel_infer oriel_io oriel_model_file oriel_raster oriel_clip oriel_prepare oriel_render oriel_tracking)
