# Most of a file's compile time goes on headers and on their templates. These functions share that work.

# With paths taken from the top folder, another checkout shares the cache.
find_program(LARMOR_CCACHE ccache)
if(LARMOR_CCACHE AND PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(ccache env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_SLOPPINESS=pch_defines,time_macros)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${ccache} CCACHE_DEPEND=1 ${LARMOR_CCACHE})
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${ccache} ${LARMOR_CCACHE})
endif()

# GCC spends a tenth of its time on a unit collecting garbage, unless it may first fill 1 GB.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=ggc-min-heapsize=1048576>)

# For code that no timed loop runs through. Not -O0: the linker keeps one copy of each inline function for the whole
# program, and may give this one to hot code.
set(LARMOR_COLD -O1)

# Compiles SOURCES as one file, so their local names must differ.
function(larmor_unit target name)
  cmake_parse_arguments(PARSE_ARGV 2 unit "" "" "SOURCES;OPTIONS")
  set(text "")
  foreach(source IN LISTS unit_SOURCES)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/units)
    string(APPEND text "#include \"${source}\"  // NOLINT(bugprone-suspicious-include)\n")
  endforeach()
  set(unit ${CMAKE_CURRENT_BINARY_DIR}/units/${target}_${name}.cpp)
  file(CONFIGURE OUTPUT ${unit} CONTENT "${text}" @ONLY)
  target_sources(${target} PRIVATE ${unit})
  set_source_files_properties(${unit} PROPERTIES COMPILE_OPTIONS "${unit_OPTIONS}")

  # Not built, but it gives each source an entry in compile_commands.json, for editors.
  if(NOT TARGET ${target}_singly)
    add_library(${target}_singly OBJECT EXCLUDE_FROM_ALL)
    target_link_libraries(${target}_singly PRIVATE $<TARGET_PROPERTY:${target},LINK_LIBRARIES>)
    target_include_directories(${target}_singly PRIVATE $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
    target_compile_definitions(${target}_singly PRIVATE $<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>)
  endif()
  target_sources(${target}_singly PRIVATE ${unit_SOURCES})
endfunction()

# A precompiled header for REUSE_FROM. Its users must have the definitions and options that USES bring.
function(larmor_shared_headers name)
  cmake_parse_arguments(PARSE_ARGV 1 shared "" "" "HEADERS;USES")
  set(empty ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  file(CONFIGURE OUTPUT ${empty} CONTENT "")
  add_library(${name} OBJECT ${empty})
  set_target_properties(${name} PROPERTIES AUTOMOC OFF OPTIMIZE_DEPENDENCIES ON)
  target_link_libraries(${name} PRIVATE ${shared_USES})
  target_precompile_headers(${name} PRIVATE ${shared_HEADERS})
endfunction()

set(LARMOR_COMMON_HEADERS <fmt/format.h> <algorithm> <array> <chrono> <cmath> <functional> <map> <memory> <optional>
  <span> <sstream> <string> <vector>)
