# The package is put together in python/oriel of the build folder, where the tests import it.

find_package(Python 3.12 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind 2 CONFIG REQUIRED)

set(package ${CMAKE_CURRENT_BINARY_DIR}/oriel)
nanobind_add_module(oriel_python NB_SUPPRESS_WARNINGS bindings/calls.cpp bindings/jobs.cpp bindings/module.cpp
  bindings/projects.cpp)
set_target_properties(oriel_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY $<1:${package}> INSTALL_RPATH_USE_LINK_PATH ON)
target_link_libraries(oriel_python PRIVATE oriel_job)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} oriel/*.py oriel/*.pyi oriel/*.typed)
foreach(source IN LISTS sources)
  configure_file(${source} ${source} COPYONLY)
  cmake_path(GET source PARENT_PATH folder)
  install(FILES ${source} DESTINATION ${folder} COMPONENT python EXCLUDE_FROM_ALL)
endforeach()
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share)
file(CREATE_LINK ${PROJECT_BINARY_DIR}/share ${package}/share SYMBOLIC RESULT only_the_tests_need_it)

# This component's prefix is a site-packages folder.
install(TARGETS oriel_python LIBRARY DESTINATION oriel COMPONENT python EXCLUDE_FROM_ALL)
if(ORIEL_FACE_MODELS)
  install(FILES ${face_model_files} DESTINATION oriel/share/oriel COMPONENT python EXCLUDE_FROM_ALL)
endif()
