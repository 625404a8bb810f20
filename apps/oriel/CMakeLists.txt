find_package(CLI11 REQUIRED)

# CLI11's functions are compiled once here, not in every command's file.
file(CONFIGURE OUTPUT cli11.cpp CONTENT [[
#include <CLI/CLI.hpp>
#include <CLI/impl/App_inl.hpp>
#include <CLI/impl/Argv_inl.hpp>
#include <CLI/impl/Config_inl.hpp>
#include <CLI/impl/Encoding_inl.hpp>
#include <CLI/impl/ExtraValidators_inl.hpp>
#include <CLI/impl/Formatter_inl.hpp>
#include <CLI/impl/Option_inl.hpp>
#include <CLI/impl/Split_inl.hpp>
#include <CLI/impl/StringTools_inl.hpp>
#include <CLI/impl/TypeTools_inl.hpp>
#include <CLI/impl/Validators_inl.hpp>
]])
add_library(oriel_cli11 STATIC ${CMAKE_CURRENT_BINARY_DIR}/cli11.cpp)
target_compile_definitions(oriel_cli11 PUBLIC CLI11_COMPILE)
target_link_libraries(oriel_cli11 PUBLIC CLI11::CLI11)
set_target_properties(oriel_cli11 PROPERTIES EXPORT_COMPILE_COMMANDS OFF
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
if(NOT MSVC)
  target_compile_options(oriel_cli11 PRIVATE -O1)
endif()

find_package(nlohmann_json REQUIRED)
find_package(SDL3 REQUIRED)
add_executable(oriel
  main.cpp help.cpp terminal.cpp
  commands.cpp doctor_command.cpp info_command.cpp manual_command.cpp models_command.cpp
  studio_command.cpp ../viewer/ui/browser.cpp)
target_link_libraries(oriel PRIVATE oriel_cli11 oriel_export oriel_viewer nlohmann_json::nlohmann_json SDL3::SDL3)
oriel_uses_headers(plumbing oriel)
if(MSVC)
  target_sources(oriel PRIVATE windows.manifest)
endif()
oriel_install(oriel)
# `make studio` builds it, with a compiler of its own.
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/oriel/studio DESTINATION share/oriel OPTIONAL)

# The program writes these from its own options, so they cannot go stale.
set(manuals man/man1/oriel.1 bash-completion/completions/oriel zsh/site-functions/_oriel
  fish/vendor_completions.d/oriel.fish)
set(forms man bash zsh fish)
foreach(manual form IN ZIP_LISTS manuals forms)
  cmake_path(GET manual PARENT_PATH folder)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/${folder})
  add_custom_command(TARGET oriel POST_BUILD
    COMMAND oriel manual ${form} -o ${PROJECT_BINARY_DIR}/share/${manual} VERBATIM)
  install(FILES ${PROJECT_BINARY_DIR}/share/${manual} DESTINATION share/${folder})
endforeach()
