# Bundles the player into web/package, which is also its npm package, and into bytes for the program to hold.

set(web_folder ${PROJECT_BINARY_DIR}/web)
set(web_source ${PROJECT_SOURCE_DIR}/web)
if(NOT ORIEL_WEB_PLAYER)
  file(CONFIGURE OUTPUT ${web_folder}/web_player.inc CONTENT "")
  file(CONFIGURE OUTPUT ${web_folder}/web_gaussians.inc CONTENT "")
  add_custom_target(web_player)
  return()
endif()

find_program(ORIEL_NPM NAMES npm.cmd npm REQUIRED)
find_program(ORIEL_NODE node REQUIRED)
file(GLOB web_sources CONFIGURE_DEPENDS ${web_source}/src/*)
configure_file(${web_source}/package.json ${web_folder}/package.json COPYONLY)
configure_file(${web_source}/bundle.js ${web_folder}/bundle.js COPYONLY)

add_custom_command(
  OUTPUT ${web_folder}/installed
  COMMAND ${ORIEL_NPM} install --omit=dev --ignore-scripts --no-package-lock --no-audit --no-fund --loglevel=error
  COMMAND ${CMAKE_COMMAND} -E touch installed
  DEPENDS ${web_folder}/package.json
  WORKING_DIRECTORY ${web_folder}
  COMMENT "Fetching three.js"
  VERBATIM)
add_custom_command(
  OUTPUT ${web_folder}/web_player.inc ${web_folder}/web_gaussians.inc
  COMMAND ${ORIEL_NODE} bundle.js ${PROJECT_SOURCE_DIR} ${PROJECT_VERSION}
  DEPENDS ${web_folder}/installed ${web_folder}/bundle.js ${web_sources}
  WORKING_DIRECTORY ${web_folder}
  COMMENT "Bundling the web player"
  VERBATIM)
add_custom_target(web_player DEPENDS ${web_folder}/web_player.inc)

if(ORIEL_FACE_MODELS)
  # MediaPipe's own runtime, which `oriel export --tracking` copies beside a page.
  set(web_tracker ${face_models_folder}/web-tracker)
  add_custom_command(
    OUTPUT ${web_tracker}/face_mesh.js
    COMMAND ${CMAKE_COMMAND} -E make_directory tracker
    COMMAND ${CMAKE_COMMAND} -E chdir tracker ${CMAKE_COMMAND} -E tar xf ${face_mesh_package} --touch
    COMMAND ${CMAKE_COMMAND} -E copy_directory tracker/package ${web_tracker}
    COMMAND ${CMAKE_COMMAND} -E rm -r tracker ${web_tracker}/index.d.ts ${web_tracker}/README.md
    DEPENDS face_models
    WORKING_DIRECTORY ${web_folder}
    VERBATIM)
  add_custom_target(web_tracker DEPENDS ${web_tracker}/face_mesh.js)
  add_dependencies(web_player web_tracker)
  install(DIRECTORY ${web_tracker} DESTINATION share/oriel)
endif()
