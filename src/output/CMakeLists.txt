oriel_module(output PLUMBING
  SOURCES clip.cpp job_files.cpp output.cpp passes.cpp stereo_photo.cpp still.cpp
  PUBLIC oriel_engine oriel_io oriel_video)
oriel_test(clip SOURCES core/worker_test.cpp output/clip_test.cpp LINK oriel_output decode_video)

if(ORIEL_PROGRAM)
  oriel_module(web_export PLUMBING
    SOURCES
      subject_files.cpp web/export_gaussians.cpp web/export_layers.cpp web/export_model.cpp web/export_move.cpp
      web/export_portrait.cpp
    PUBLIC oriel_sources oriel_web)
endif()
