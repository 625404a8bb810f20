# The table of options, and the calls that need no files.
oriel_module(api PLUMBING
  SOURCES option_forms.cpp option_table.cpp option_values.cpp options.cpp parts.cpp scenes.cpp spelling.cpp
  PUBLIC oriel_photo)
oriel_test(api SOURCES job/api_test.cpp job/options_test.cpp job/parts_test.cpp LINK oriel_api)
if(ORIEL_RENDERER_ONLY AND NOT EMSCRIPTEN)
  return()
endif()

find_package(tomlplusplus REQUIRED)
# Projects and keyframes as text. Like the above, it opens no file and needs no media library.
oriel_module(project PLUMBING
  SOURCES keyframe_text.cpp project.cpp project_reader.cpp project_writer.cpp settings.cpp
  PUBLIC oriel_api
  PRIVATE tomlplusplus::tomlplusplus)
oriel_test(project SOURCES job/project_test.cpp job/sequence_test.cpp LINK oriel_project)
if(ORIEL_RENDERER_ONLY)
  return()
endif()

oriel_module(job PLUMBING
  SOURCES batch.cpp depth.cpp eye_tracker.cpp files.cpp keyframe_file.cpp receipts.cpp render.cpp track.cpp viewpoints.cpp
    project_files.cpp sequence.cpp show.cpp timeline.cpp
  PUBLIC oriel_project oriel_live oriel_output oriel_sources)
target_compile_definitions(oriel_job PUBLIC ORIEL_VERSION="${PROJECT_VERSION}")

if(ORIEL_PROGRAM)
  oriel_module(export PLUMBING SOURCES export.cpp PUBLIC oriel_job PRIVATE oriel_web_export)
endif()
