# The library that other programs link. Only what tracer.h declares is exported, and the layers and their dependencies
# stay inside, so a user needs no other package.
add_library(larmor_compute SHARED tracer.cpp)
add_library(Larmor::compute ALIAS larmor_compute)
set(include_root ${CMAKE_CURRENT_BINARY_DIR}/include)
configure_file(tracer.h ${include_root}/larmor/tracer.h COPYONLY)
target_include_directories(larmor_compute PUBLIC $<BUILD_INTERFACE:${include_root}> $<INSTALL_INTERFACE:include>)
target_compile_features(larmor_compute INTERFACE cxx_std_17)
target_link_libraries(larmor_compute PRIVATE larmor_script)
target_link_options(larmor_compute PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
set_target_properties(larmor_compute PROPERTIES OUTPUT_NAME larmor EXPORT_NAME compute CXX_VISIBILITY_PRESET hidden
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} PUBLIC_HEADER ${CMAKE_CURRENT_SOURCE_DIR}/tracer.h
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
