find_package(HDF5 REQUIRED COMPONENTS C)
find_package(netCDF CONFIG REQUIRED)
find_package(ZLIB REQUIRED)

add_library(larmor_fuzz_targets STATIC hdf5_outline.cpp targets.cpp)
target_link_libraries(larmor_fuzz_targets PUBLIC larmor_cli netCDF::netcdf ZLIB::ZLIB PRIVATE HDF5::HDF5)
target_compile_options(larmor_fuzz_targets PRIVATE -O0)
target_compile_definitions(larmor_fuzz_targets PRIVATE LARMOR_FUZZ=$<BOOL:${LARMOR_FUZZ}>)

if(LARMOR_FUZZ)
  add_executable(larmor-fuzz fuzzer.cpp)
  target_link_options(larmor-fuzz PRIVATE -fsanitize=fuzzer)
else()
  # Not built, but clang-tidy and editors can then read it.
  add_library(larmor-fuzz OBJECT EXCLUDE_FROM_ALL fuzzer.cpp)
endif()
target_link_libraries(larmor-fuzz PRIVATE larmor_fuzz_targets)
