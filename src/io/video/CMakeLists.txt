find_package(PkgConfig REQUIRED)
pkg_check_modules(libav REQUIRED IMPORTED_TARGET GLOBAL
  libavcodec libavdevice libavfilter libavformat libavutil libswresample libswscale)
find_package(hwy REQUIRED)

# Stills have the colour tags of video too.
oriel_module(colour_converter SOURCES colour_converter.cpp PUBLIC oriel_scene PRIVATE PkgConfig::libav)

oriel_module(video
  SOURCES
    deinterlacer.cpp encoder_settings.cpp media_file.cpp multiview.cpp view_tags.cpp
    numbered_frames.cpp palette.cpp picture_encoder.cpp rescaler.cpp
    sound_mix.cpp sound_reader.cpp sound_track.cpp
    video_format.cpp video_reader.cpp video_survey.cpp video_writer.cpp
  KERNELS yuv.cpp
  PUBLIC oriel_scene
  PRIVATE oriel_io oriel_colour_converter PkgConfig::libav hwy::hwy)

# The tests of this module and of its users read their files back through this.
if(ORIEL_TESTS)
  add_library(decode_video STATIC ${PROJECT_SOURCE_DIR}/tests/io/decode_video.cpp)
  target_include_directories(decode_video PUBLIC ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(decode_video PUBLIC oriel_core PRIVATE PkgConfig::libav)
endif()

oriel_test(video SOURCES io/video_reader_test.cpp io/video_writer_test.cpp io/yuv_test.cpp LINK oriel_video decode_video hwy::hwy)
