find_package(PkgConfig REQUIRED)
pkg_check_modules(VIPS REQUIRED IMPORTED_TARGET vips-cpp glib-2.0 pangocairo)
pkg_check_modules(HEIF REQUIRED IMPORTED_TARGET libheif)
pkg_check_modules(JXL REQUIRED IMPORTED_TARGET libjxl libjxl_threads)
pkg_check_modules(LCMS REQUIRED IMPORTED_TARGET lcms2)
find_package(ZLIB REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(pugixml REQUIRED)

oriel_module(io
  SOURCES
    input_file.cpp
    image/colour_tags.cpp image/cylinder.cpp image/decode.cpp image/deep_colour.cpp image/encode.cpp
    image/exr_writer.cpp image/gain_map.cpp image/icc.cpp image/light.cpp image/tagged_stills.cpp
    image/exr.cpp image/gpano.cpp image/jpeg_layout.cpp image/picture.cpp image/still.cpp image/vips.cpp image/xmp.cpp
    image/artwork.cpp image/text.cpp
    depth/depth_file.cpp depth/depth_output.cpp depth/embedded_depth.cpp depth/heif_depth.cpp
    depth/false_colour.cpp depth/jpeg_depth.cpp depth/raw_array.cpp
    stereo/boxes.cpp stereo/mpo.cpp stereo/spatial_heic.cpp stereo/stereo_file.cpp stereo/tiff_fields.cpp
  PUBLIC oriel_depth_map oriel_scene
  PRIVATE oriel_colour_converter PkgConfig::VIPS PkgConfig::HEIF PkgConfig::JXL PkgConfig::LCMS OpenEXR::OpenEXR
    pugixml::pugixml ZLIB::ZLIB)
# The old interface of libvips defines Rect as a macro.
target_compile_definitions(oriel_io PRIVATE VIPS_DISABLE_COMPAT)

oriel_test(io SOURCES io/parse_fuzzer.cpp io/parsers_test.cpp io/picture_test.cpp io/stereo_file_test.cpp LINK oriel_io)

add_subdirectory(video)
add_subdirectory(model)
add_subdirectory(gaussians)
