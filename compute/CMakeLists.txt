find_package(fmt REQUIRED)
find_package(TBB REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)

# A layer is a folder. Its include path holds links to itself and to the layers that it uses and nothing else,
# so an include that points the wrong way does not compile.
function(larmor_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "SOURCES;USES;PRIVATE")
  set(include_root ${CMAKE_CURRENT_BINARY_DIR}/layers/${name}/compute)
  file(MAKE_DIRECTORY ${include_root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${include_root}/${name} SYMBOLIC)
  if(layer_SOURCES)
    list(TRANSFORM layer_SOURCES PREPEND ${name}/)
    add_library(larmor_${name} STATIC ${layer_SOURCES})
    target_link_libraries(larmor_${name} PUBLIC ${layer_USES} PRIVATE ${layer_PRIVATE})
    target_include_directories(larmor_${name} PUBLIC ${include_root})
  else()
    add_library(larmor_${name} INTERFACE)
    target_include_directories(larmor_${name} INTERFACE ${include_root})
  endif()
endfunction()

file(GLOB embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  physics/*.h cuda/*.cuh lab/kernels/* ${PROJECT_SOURCE_DIR}/resources/lab/*.json
  ${PROJECT_SOURCE_DIR}/resources/lab/handouts/* ${PROJECT_SOURCE_DIR}/resources/scenes/*.toml ${PROJECT_SOURCE_DIR}/shaders/*)
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE embedded_paths)
add_custom_command(OUTPUT embedded.cpp
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=embedded.cpp -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${embedded}"
          -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${embedded_paths} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake VERBATIM)

larmor_layer(support SOURCES error.cpp input_file.cpp output_file.cpp resources.cpp text.cpp USES fmt::fmt)
target_sources(larmor_support PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
target_compile_definitions(larmor_support PUBLIC LARMOR_VERSION="${PROJECT_VERSION}")

larmor_layer(physics)

larmor_layer(formula
  SOURCES cuda_source.cpp evaluator.cpp factoring.cpp field_program.cpp graph.cpp lexer.cpp parser.cpp units.cpp
  USES larmor_physics larmor_support)

larmor_layer(scene
  SOURCES forms.cpp loader.cpp model.cpp overrides.cpp quantities.cpp reader.cpp sources.cpp table_reader.cpp writer.cpp
  USES larmor_formula PRIVATE tomlplusplus::tomlplusplus)

larmor_layer(backend SOURCES particle_layout.cpp USES larmor_formula)
target_include_directories(larmor_backend SYSTEM PUBLIC $<$<NOT:$<STREQUAL:${RANDOM123_INCLUDE_DIR},/usr/include>>:${RANDOM123_INCLUDE_DIR}>)

larmor_layer(cpu SOURCES block_program.cpp cpu_backend.cpp host.cpp simd_push.cpp
  USES larmor_backend PRIVATE TBB::tbb hwy::hwy)
# Below AVX2, the baseline's SSE2 loops are as good as any, and each target costs build time.
set(simd_targets "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4)")
target_compile_definitions(larmor_cpu PRIVATE ${simd_targets})
# Without the first two the loops do not vectorise; neither changes a result.
set_source_files_properties(cpu/simd_push.cpp PROPERTIES
  COMPILE_OPTIONS "-fno-math-errno;-fno-trapping-math;-ffp-contract=fast;-O3")

if(LARMOR_HAS_CUDA)
  larmor_layer(cuda SOURCES buffers.cpp cuda_backend.cpp devices.cpp kernel_source.cpp kernels.cu loaded_kernel.cpp nvrtc.cpp
    USES larmor_backend PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
  target_compile_definitions(larmor_cuda PRIVATE LARMOR_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
else()
  larmor_layer(cuda SOURCES kernel_source.cpp without_toolkit.cpp USES larmor_backend)
endif()

larmor_layer(simulation SOURCES launch_settings.cpp orbit_tracer.cpp plan.cpp precision.cpp simulation.cpp survey.cpp warnings.cpp
  USES larmor_scene larmor_cpu larmor_cuda)

larmor_layer(output SOURCES csv_writer.cpp USES larmor_simulation PRIVATE TBB::tbb)

file(GLOB studies CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/lab lab/studies/*.cpp)
larmor_layer(lab
  SOURCES ceilings.cpp chart.cpp cores.cpp handout.cpp lab.cpp report.cpp report_file.cpp row_meter.cpp scalar_loops.cpp
          sectors.cpp sheet.cpp simd_loops.cpp studies.cpp study.cpp timer.cpp tuner.cpp wording.cpp workbench.cpp ${studies}
  USES larmor_simulation PRIVATE TBB::tbb hwy::hwy nlohmann_json::nlohmann_json)
target_compile_definitions(larmor_lab PRIVATE ${simd_targets})
foreach(header fmt/format.h algorithm cmath functional map memory optional vector)
  target_precompile_headers(larmor_lab PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:<${header}$<ANGLE-R>>")
endforeach()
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

larmor_layer(cli
  SOURCES bench_command.cpp command_line.cpp field_command.cpp info_command.cpp interrupt.cpp progress_bar.cpp
          run_command.cpp scene_options.cpp
  USES larmor_output larmor_lab PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)

add_executable(larmor-cli cli/main.cpp)
target_link_libraries(larmor-cli PRIVATE larmor_cli)
