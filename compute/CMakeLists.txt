find_package(fmt REQUIRED)
find_package(TBB REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(HDF5 REQUIRED COMPONENTS C)
find_package(netCDF CONFIG REQUIRED)
find_package(assimp CONFIG REQUIRED)
find_package(pugixml CONFIG REQUIRED)
find_package(Eigen3 3.4 CONFIG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)

larmor_shared_headers(larmor_common_headers HEADERS ${LARMOR_COMMON_HEADERS} USES fmt::fmt)

# A layer is a folder. Its include path holds links to itself and to the layers that it uses and nothing else,
# so an include that points the wrong way does not compile. Its .cpp files are built as one unit, but for
# simd_*.cpp and those named ALONE, which have options of their own, and those named EXCEPT.
function(larmor_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "ALONE;EXCEPT;USES;PRIVATE")
  set(include_root ${CMAKE_CURRENT_BINARY_DIR}/layers/${name}/compute)
  file(MAKE_DIRECTORY ${include_root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${include_root}/${name} SYMBOLIC)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${name}/*.cpp)
  if(sources)
    list(REMOVE_ITEM sources ${layer_EXCEPT})
    file(GLOB alone RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${name}/simd_*.cpp ${layer_ALONE})
    list(REMOVE_ITEM sources ${alone})
    add_library(larmor_${name} STATIC ${alone})
    if(sources)
      larmor_unit(larmor_${name} all SOURCES ${sources})
    endif()
    target_precompile_headers(larmor_${name} REUSE_FROM larmor_common_headers)
    target_link_libraries(larmor_${name} PUBLIC ${layer_USES} PRIVATE fmt::fmt ${layer_PRIVATE})
    target_include_directories(larmor_${name} PUBLIC ${include_root})
  else()
    add_library(larmor_${name} INTERFACE)
    target_include_directories(larmor_${name} INTERFACE ${include_root})
    target_link_libraries(larmor_${name} INTERFACE ${layer_USES})
  endif()
endfunction()

file(GLOB embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  kernel/*/*.h cuda/*.cuh lab/kernels/* ${PROJECT_SOURCE_DIR}/resources/lab/*.json
  ${PROJECT_SOURCE_DIR}/resources/lab/handouts/* ${PROJECT_SOURCE_DIR}/resources/lab/scenes/*.toml
  ${PROJECT_SOURCE_DIR}/resources/scenes/*.toml
  ${PROJECT_SOURCE_DIR}/resources/data/*.coils ${PROJECT_SOURCE_DIR}/resources/data/*.geqdsk
  ${PROJECT_SOURCE_DIR}/resources/data/*.nc ${PROJECT_SOURCE_DIR}/resources/data/*.txt
  ${PROJECT_SOURCE_DIR}/resources/fields/*.toml ${PROJECT_SOURCE_DIR}/shaders/*)
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE embedded_paths)
add_custom_command(OUTPUT embedded.cpp
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=embedded.cpp -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${embedded}"
          -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${embedded_paths} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake VERBATIM)

larmor_layer(support USES fmt::fmt PRIVATE ZLIB::ZLIB ICU::uc ICU::i18n)
target_sources(larmor_support PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
target_compile_definitions(larmor_support PUBLIC LARMOR_VERSION="${PROJECT_VERSION}")

larmor_layer(kernel)

larmor_layer(maps ALONE maps/grid.cpp USES larmor_kernel larmor_support PRIVATE TBB::tbb)
set_source_files_properties(maps/grid.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS -O3)

larmor_layer(solvers ALONE solvers/dense_solver.cpp solvers/open_poisson.cpp USES larmor_maps PRIVATE TBB::tbb hwy::hwy Eigen3::Eigen)

larmor_layer(formula USES larmor_maps)

larmor_layer(processes USES larmor_formula)

larmor_layer(formats USES larmor_formula larmor_solvers
  PRIVATE TBB::tbb HDF5::HDF5 netCDF::netcdf pugixml::pugixml ZLIB::ZLIB assimp::assimp)

larmor_layer(scene USES larmor_formats larmor_processes PRIVATE tomlplusplus::tomlplusplus)

larmor_layer(backend USES larmor_processes larmor_solvers)

larmor_layer(cpu USES larmor_backend PRIVATE TBB::tbb hwy::hwy)
# Its complex numbers are all finite, and testing for that would take half of a transform's time.
set_source_files_properties(solvers/open_poisson.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS -fcx-limited-range)
# Below AVX2, the baseline's SSE2 loops are as good as any, and each target costs build time.
set(simd_targets "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4)")
target_compile_definitions(larmor_cpu PRIVATE ${simd_targets})
target_compile_definitions(larmor_solvers PRIVATE ${simd_targets})
file(GLOB simd_sources CONFIGURE_DEPENDS cpu/simd_*.cpp solvers/simd_*.cpp)
# Without the first two the loops do not vectorise; neither changes a result.
set_source_files_properties(${simd_sources} PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  COMPILE_OPTIONS "-fno-math-errno;-fno-trapping-math;-ffp-contract=fast;-O3")

if(LARMOR_HAS_CUDA)
  larmor_layer(cuda EXCEPT cuda/without_toolkit.cpp USES larmor_backend PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
  file(GLOB device_sources CONFIGURE_DEPENDS cuda/*.cu)
  target_sources(larmor_cuda PRIVATE ${device_sources})
  target_compile_definitions(larmor_cuda PRIVATE LARMOR_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
else()
  file(GLOB need_toolkit CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} cuda/*.cpp)
  list(REMOVE_ITEM need_toolkit cuda/kernel_source.cpp cuda/without_toolkit.cpp)
  larmor_layer(cuda EXCEPT ${need_toolkit} USES larmor_backend)
endif()

larmor_layer(simulation USES larmor_scene larmor_cpu larmor_cuda)

larmor_layer(diagnostics USES larmor_simulation)

larmor_layer(tracing USES larmor_diagnostics PRIVATE TBB::tbb)

larmor_layer(output USES larmor_diagnostics PRIVATE TBB::tbb HDF5::HDF5)

larmor_layer(run USES larmor_output)

larmor_layer(script USES larmor_run PRIVATE TBB::tbb)

add_subdirectory(larmor)

file(GLOB lab_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} lab/*.cpp lab/studies/*.cpp)
list(FILTER lab_sources EXCLUDE REGEX "/(scalar_loops|simd_loops|cuda_gpu|without_toolkit)\\.cpp$")
larmor_layer(lab ALONE lab/scalar_loops.cpp EXCEPT ${lab_sources} lab/cuda_gpu.cpp lab/without_toolkit.cpp
  USES larmor_simulation PRIVATE TBB::tbb hwy::hwy nlohmann_json::nlohmann_json)
target_compile_definitions(larmor_lab PRIVATE ${simd_targets})
set(reporting "(answer|/own_kernel|/chart|/handout|/report|/report_file|/sheet|/wording)\\.cpp$")
set(lab_reports ${lab_sources})
list(FILTER lab_reports INCLUDE REGEX ${reporting})
list(FILTER lab_sources EXCLUDE REGEX ${reporting})
larmor_unit(larmor_lab reports SOURCES ${lab_reports} OPTIONS ${LARMOR_COLD})
larmor_unit(larmor_lab measuring SOURCES ${lab_sources})
set_source_files_properties(lab/scalar_loops.cpp lab/simd_loops.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
# A loop of a few instructions runs at half speed where it happens to straddle a cache line.
set_source_files_properties(lab/scalar_loops.cpp PROPERTIES COMPILE_OPTIONS "-O3;-falign-loops=64;-fno-tree-vectorize")
set_source_files_properties(lab/simd_loops.cpp PROPERTIES COMPILE_OPTIONS "-O3;-falign-loops=64;-ffp-contract=fast")
if(LARMOR_HAS_CUDA)
  target_sources(larmor_lab PRIVATE lab/cub.cu lab/cuda_gpu.cpp)
  target_link_libraries(larmor_lab PRIVATE CUDA::cudart_static)
else()
  target_sources(larmor_lab PRIVATE lab/without_toolkit.cpp)
endif()

larmor_layer(cli ALONE cli/cluster.cpp EXCEPT cli/main.cpp USES larmor_run larmor_lab PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_options(larmor_cli PRIVATE ${LARMOR_COLD})
if(MPI_C_FOUND)
  set_source_files_properties(cli/cluster.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
    COMPILE_DEFINITIONS "LARMOR_MPI;OMPI_SKIP_MPICXX;MPICH_SKIP_MPICXX")
  target_include_directories(larmor_cli SYSTEM PRIVATE ${MPI_C_INCLUDE_DIRS})
  target_link_libraries(larmor_cli PRIVATE ${MPI_C_LIBRARIES})
endif()

add_executable(larmor-cli cli/main.cpp)
target_link_libraries(larmor-cli PRIVATE larmor_cli)
if(NOT PROJECT_IS_TOP_LEVEL)
  set_target_properties(larmor_lab larmor_tracing larmor_cli larmor-cli PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
