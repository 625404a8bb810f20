# Usage: cmake -DPACKAGE=NAME@VERSION -DFILE=PATH.tgz -DSHA256=HASH -P fetch_npm_package.cmake
# Leaves the package's archive at FILE, from the registry that npm is set up to use. Nothing in it is run.

if(EXISTS ${FILE})
  file(SHA256 ${FILE} found)
  if(found STREQUAL SHA256)
    return()
  endif()
endif()

# A folder of its own, so that two builds can fetch at once and neither sees half a file.
string(RANDOM LENGTH 12 suffix)
set(scratch ${FILE}.${suffix})
file(MAKE_DIRECTORY ${scratch})
find_program(npm NAMES npm.cmd npm)
execute_process(COMMAND ${npm} pack --ignore-scripts --loglevel=error ${PACKAGE}
  WORKING_DIRECTORY ${scratch} RESULT_VARIABLE status OUTPUT_VARIABLE name OUTPUT_STRIP_TRAILING_WHITESPACE)
if(NOT status EQUAL 0)
  set(fault "npm could not fetch it (${status})")
else()
  file(SHA256 ${scratch}/${name} found)
  if(found STREQUAL SHA256)
    file(RENAME ${scratch}/${name} ${FILE})
  else()
    set(fault "its SHA-256 is ${found}, not ${SHA256}")
  endif()
endif()
file(REMOVE_RECURSE ${scratch})
if(DEFINED fault)
  message(FATAL_ERROR "${PACKAGE}: ${fault}. Put its archive at ${FILE}, "
    "or configure with -DORIEL_FACE_MODELS=OFF to build without face tracking.")
endif()
