# The engine of web/studio. Natively it is only ever compiled by the linter.
oriel_module(studio PLUMBING SOURCES exports.cpp picking.cpp prepared_project.cpp titles.cpp PUBLIC oriel_project)
if(NOT EMSCRIPTEN)
  set_target_properties(oriel_studio PROPERTIES EXCLUDE_FROM_ALL ON)
  return()
endif()

# Both modules link the same objects. Linking with more than -O1 takes a minute, and they run no faster for it.
function(studio_module name)
  add_executable(${name} $<TARGET_OBJECTS:oriel_studio>)
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX SUFFIX .js)
  target_link_libraries(${name} PRIVATE oriel_project)
  target_link_options(${name} PRIVATE -O1 --no-entry -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=worker -sFILESYSTEM=0
    -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=4MB -sINITIAL_MEMORY=64MB -sEXPORTED_FUNCTIONS=_malloc,_free
    -sEXPORTED_RUNTIME_METHODS=wasmMemory,UTF8ToString ${ARGN})
endfunction()

# Emscripten comes with its libraries built for assertions, and the others take minutes to build.
studio_module(engine -sASSERTIONS=1)
studio_module(engine-threads -sASSERTIONS=0 -pthread -Wno-pthreads-mem-growth -sPTHREAD_POOL_SIZE_STRICT=0
  -sDEFAULT_PTHREAD_STACK_SIZE=2MB --js-library=${CMAKE_CURRENT_SOURCE_DIR}/cores.js)
add_custom_target(studio_modules DEPENDS engine engine-threads)
