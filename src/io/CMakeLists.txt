find_package(PkgConfig REQUIRED)
pkg_check_modules(VIPS REQUIRED IMPORTED_TARGET vips-cpp glib-2.0 pangocairo)
pkg_check_modules(HEIF REQUIRED IMPORTED_TARGET libheif)
find_package(OpenEXR REQUIRED)
find_package(pugixml REQUIRED)

oriel_module(io
  SOURCES
    input_file.cpp
    image/colour_tags.cpp image/cylinder.cpp image/encode.cpp
    image/exr.cpp image/gpano.cpp image/jpeg_layout.cpp image/picture.cpp image/still.cpp image/vips.cpp image/xmp.cpp
    image/artwork.cpp image/text.cpp
    depth/depth_file.cpp depth/depth_output.cpp depth/embedded_depth.cpp depth/heif_depth.cpp
    depth/false_colour.cpp depth/jpeg_depth.cpp depth/raw_array.cpp
    stereo/boxes.cpp stereo/mpo.cpp stereo/spatial_heic.cpp stereo/stereo_file.cpp stereo/tiff_fields.cpp
  PUBLIC oriel_depth_map oriel_view
  PRIVATE oriel_srgb_converter PkgConfig::VIPS PkgConfig::HEIF OpenEXR::OpenEXR pugixml::pugixml)
# The old interface of libvips defines Rect as a macro.
target_compile_definitions(oriel_io PRIVATE VIPS_DISABLE_COMPAT)

oriel_test(io SOURCES io/parse_fuzzer.cpp io/parsers_test.cpp io/picture_test.cpp io/stereo_file_test.cpp LINK oriel_io)

add_subdirectory(video)
add_subdirectory(model)
add_subdirectory(gaussians)
