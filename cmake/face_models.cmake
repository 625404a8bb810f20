# Takes the face models from Google's npm package and converts them into share/oriel, beside bin.

set(face_models_folder ${PROJECT_BINARY_DIR}/share/oriel)
set(face_model_files face_detector.onnx face_mesh.onnx face_models.txt)
list(TRANSFORM face_model_files PREPEND ${face_models_folder}/)
if(NOT ORIEL_FACE_MODELS)
  file(REMOVE ${face_model_files})
  add_custom_target(face_models)
  return()
endif()

set(ORIEL_DOWNLOADS ${PROJECT_SOURCE_DIR}/.tools/downloads CACHE PATH "Where build folders share what they fetch")
find_package(Python REQUIRED COMPONENTS Interpreter)
set(face_mesh_version 0.4.1657299874)
set(face_mesh_package ${ORIEL_DOWNLOADS}/mediapipe-face_mesh-${face_mesh_version}.tgz)
set(face_converter ${PROJECT_SOURCE_DIR}/scripts/convert_face_models.py)

add_custom_command(
  OUTPUT ${face_model_files}
  COMMAND ${CMAKE_COMMAND} -DPACKAGE=@mediapipe/face_mesh@${face_mesh_version} -DFILE=${face_mesh_package}
    -DSHA256=c08a7e0742a326285da666cf81d77c8b6f3a181a2ee948cadaf166008e0d3bc7
    -P ${CMAKE_CURRENT_LIST_DIR}/fetch_npm_package.cmake
  COMMAND Python::Interpreter ${face_converter} ${face_mesh_package} ${face_models_folder}
  DEPENDS ${face_converter}
  COMMENT "Converting the face models"
  VERBATIM)
add_custom_target(face_models ALL DEPENDS ${face_model_files})
install(FILES ${face_model_files} DESTINATION share/oriel)
