find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)
find_package(nlohmann_json REQUIRED)

# Not for size: the linker may give this file's copy of an inline function to the loops.
nanobind_add_module(_core NOMINSIZE NB_SUPPRESS_WARNINGS core.cpp)
target_compile_options(nanobind-static PRIVATE -w)  # its code is not ours to mend
target_link_libraries(_core PRIVATE larmor_script larmor_cli nlohmann_json::nlohmann_json)
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)
install(TARGETS _core DESTINATION larmor COMPONENT python EXCLUDE_FROM_ALL)

# With this folder on PYTHONPATH, the build itself can be imported.
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/larmor)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/larmor)
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} larmor/*.py)
foreach(source IN LISTS sources)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${source} ${CMAKE_CURRENT_BINARY_DIR}/${source} SYMBOLIC)
endforeach()
