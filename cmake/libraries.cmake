# The two shared libraries that other projects link, and the CMake package that finds them once installed.
# They export only include/oriel, so their users need none of Oriel's dependencies to build.

if(ORIEL_SANITIZE)
  return()
endif()

add_custom_target(oriel_libraries)

# oriel_library(NAME FILE module...) makes oriel::NAME, which exports the public functions of those modules.
function(oriel_library name file)
  set(target oriel_${name}_library)
  add_library(${target} SHARED)
  add_library(oriel::${name} ALIAS ${target})
  add_dependencies(oriel_libraries ${target})
  foreach(module IN LISTS ARGN)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:oriel_${module}>)
    target_link_libraries(${target} PRIVATE oriel_${module})
  endforeach()
  target_include_directories(${target} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
  target_compile_features(${target} INTERFACE cxx_std_23)
  target_link_options(${target} PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--no-undefined,--as-needed>)
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name} OUTPUT_NAME ${file} PREFIX lib LINKER_LANGUAGE CXX
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  oriel_install(${target} EXPORT oriel)
endfunction()

oriel_library(renderer oriel_renderer core view engine api)
if(NOT ORIEL_RENDERER_ONLY)
  oriel_library(oriel oriel core view engine api video job)
endif()

include(CMakePackageConfigHelpers)
write_basic_package_version_file(oriel-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT oriel NAMESPACE oriel:: FILE oriel-targets.cmake DESTINATION lib/cmake/oriel)
install(FILES cmake/oriel-config.cmake ${PROJECT_BINARY_DIR}/oriel-config-version.cmake DESTINATION lib/cmake/oriel)
install(DIRECTORY include/oriel DESTINATION include)
install(FILES LICENSE DESTINATION share/doc/oriel)

if(ORIEL_TESTS)
  add_subdirectory(examples)
endif()
