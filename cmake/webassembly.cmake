# Under Emscripten, the build is the studio's engine. Of its libraries it takes only headers, from the native environment.

set(ORIEL_RENDERER_ONLY ON)
set(ORIEL_TESTS OFF)
set(ORIEL_HEADERS "" CACHE PATH "The folder with the headers of glm, Highway, meshoptimizer, toml++ and WebGPU")
if(NOT EXISTS ${ORIEL_HEADERS}/webgpu.h)
  message(FATAL_ERROR "ORIEL_HEADERS must be the include folder of the native environment; `make studio` sets it")
endif()

set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
# The native compiler has given its warnings. That folder comes last, so that it hides none of Emscripten's headers.
add_compile_options(-msimd128 -w "SHELL:-idirafter \"${ORIEL_HEADERS}\"" --include=${CMAKE_CURRENT_LIST_DIR}/from_chars.hpp)
add_compile_definitions(ORIEL_PLAIN_THREADS HWY_COMPILE_ONLY_STATIC)

set(packages glm hwy meshoptimizer tbb tomlplusplus)
set(targets glm::glm-header-only hwy::hwy meshoptimizer::meshoptimizer TBB::tbb tomlplusplus::tomlplusplus)
foreach(package target IN ZIP_LISTS packages targets)
  add_library(${target} INTERFACE IMPORTED GLOBAL)
  file(TOUCH ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${package}-config.cmake)
endforeach()

# The GPU back end is compiled as it is, and never opened. Each of its calls gets a body that stops the module.
file(STRINGS ${ORIEL_HEADERS}/webgpu.h standard REGEX "wgpu[A-Za-z]+\\(")
file(STRINGS ${ORIEL_HEADERS}/wgpu.h native REGEX "wgpu[A-Za-z]+\\(")
string(REGEX MATCHALL "wgpu[A-Z][A-Za-z]+" calls "${standard} ${native}")
list(REMOVE_DUPLICATES calls)
list(TRANSFORM calls APPEND ": () => abort(),\n")
list(JOIN calls "" calls)
file(CONFIGURE OUTPUT no_gpu.js CONTENT "addToLibrary({\n@calls@});\n" @ONLY)
add_library(no_gpu INTERFACE)
target_link_options(no_gpu INTERFACE "--js-library=${PROJECT_BINARY_DIR}/no_gpu.js")
set(WGPU_LIBRARY no_gpu)
set(WGPU_INCLUDE_DIR ${PROJECT_BINARY_DIR})
