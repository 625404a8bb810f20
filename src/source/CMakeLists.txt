# A photo in memory needs no media library, so it is part of the renderer.
oriel_module(photo
  SOURCES
    photo/layers.cpp photo/matte_layers.cpp photo/photo.cpp photo/photo_drawable.cpp photo/repairs.cpp photo/resample.cpp
  PUBLIC oriel_depth_map oriel_engine oriel_prepare)
if(ORIEL_RENDERER_ONLY)
  return()
endif()

oriel_module(faces PLUMBING
  SOURCES faces/face_models.cpp faces/own_file.cpp
  PUBLIC oriel_track PRIVATE oriel_infer PkgConfig::libuv ${CMAKE_DL_LIBS})
# The macros of windows.h would break any file after it in a unit.
set_source_files_properties(faces/own_file.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION "${WIN32}")
add_dependencies(oriel_faces face_models)

oriel_module(depth_source
  SOURCES
    depth/depth_choice.cpp depth/depth_estimate.cpp depth/depth_meaning.cpp depth/margins.cpp depth/measured_depth.cpp
    depth/picture_repairs.cpp depth/rgbd_picture.cpp depth/sphere_placement.cpp
  PUBLIC oriel_engine oriel_infer oriel_io oriel_photo oriel_prepare oriel_stereo)
oriel_module(photo_file
  SOURCES photo/pair.cpp photo/photo_file.cpp photo/portrait.cpp
  PUBLIC oriel_depth_source oriel_faces oriel_photo)
oriel_module(panorama_source PLUMBING
  SOURCES panorama/panorama.cpp panorama/panorama_layers.cpp panorama/panorama_plan.cpp
  PUBLIC oriel_photo_file oriel_raster)
oriel_module(video_source
  SOURCES
    video/depth_filter.cpp video/frame_depth.cpp video/stereo_video.cpp video/video.cpp video/video_layers.cpp
    video/video_player.cpp video/video_source.cpp
  PUBLIC oriel_panorama_source oriel_video)
oriel_module(model_source PLUMBING
  SOURCES model/model.cpp model/placement.cpp model/staging.cpp PUBLIC oriel_engine oriel_model_file oriel_raster)
oriel_module(gaussian_source PLUMBING
  SOURCES gaussians/gaussians.cpp gaussians/photo_of_gaussians.cpp gaussians/placed_gaussians.cpp
  PUBLIC oriel_gaussian_file oriel_gaussians oriel_model oriel_photo_file)

oriel_module(sources PLUMBING SOURCES registry.cpp PUBLIC oriel_gaussian_source oriel_model_source oriel_video_source)
