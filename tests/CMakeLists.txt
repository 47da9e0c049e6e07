find_package(Qt6 6.4 REQUIRED COMPONENTS Core Test)
find_package(hwy CONFIG REQUIRED)
find_package(HDF5 REQUIRED COMPONENTS C)
find_package(ZLIB REQUIRED)
# These hold the build's path, which would keep another checkout from using the compiler's cache.
get_target_property(definitions Qt6::Test INTERFACE_COMPILE_DEFINITIONS)
list(FILTER definitions EXCLUDE REGEX QT_TESTCASE_)
set_target_properties(Qt6::Test PROPERTIES INTERFACE_COMPILE_DEFINITIONS "${definitions}")
# A precompiled header serves only code that is built as it was, and these programs share those of a library.
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
set(LARMOR_SAMPLES ${PROJECT_SOURCE_DIR}/../shared/samples CACHE PATH "Files of other programs, for optional tests")

add_library(larmor_test_main STATIC main.cpp)
target_include_directories(larmor_test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR}/moc)
target_link_libraries(larmor_test_main PUBLIC Qt6::Test)
# The code under test is optimised; the tests themselves would only take longer to build.
target_compile_options(larmor_test_main PUBLIC -O0)

add_library(larmor_testing STATIC testing.cpp)
target_link_libraries(larmor_testing PUBLIC larmor_test_main larmor_simulation)
target_precompile_headers(larmor_testing PRIVATE ${LARMOR_COMMON_HEADERS} <QJsonArray> <QJsonDocument> <QTest> <random>)

# One program for several files, which are compiled as one unit. Each file is a test of its own.
# ON_EACH_BACKEND: these run as NAME.cpu and NAME.cuda; the second is skipped with no GPU.
# WINDOW: each test has a display of its own.
function(larmor_tests program)
  cmake_parse_arguments(PARSE_ARGV 1 tests "WINDOW" "" "ONCE;ON_EACH_BACKEND;USES")
  add_executable(${program})
  target_link_libraries(${program} PRIVATE ${tests_USES})
  # GCC takes an included source for a header, whose classes should not hold local types.
  larmor_unit(${program} all SOURCES ${tests_ONCE} ${tests_ON_EACH_BACKEND} OPTIONS -Wno-subobject-linkage)
  if(larmor_testing IN_LIST tests_USES AND NOT tests_WINDOW)
    target_precompile_headers(${program} REUSE_FROM larmor_testing)
  endif()
  set(display 100)
  foreach(source IN LISTS tests_ONCE tests_ON_EACH_BACKEND)
    cmake_path(GET source STEM name)
    add_custom_command(OUTPUT moc/${name}.moc DEPENDS ${source}
      COMMAND Qt6::moc -i ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o moc/${name}.moc)
    list(APPEND generated moc/${name}.moc)
    set(runs ${name})
    if(source IN_LIST tests_ON_EACH_BACKEND)
      set(runs ${name}.cpu ${name}.cuda)
    endif()
    foreach(run IN LISTS runs)
      set(command $<TARGET_FILE:${program}> ${name})
      if(tests_WINDOW)
        # Two copies of xvfb-run that look for a free display from the same number may pick the same one.
        math(EXPR display "${display} + 10")
        list(PREPEND command xvfb-run -n ${display} -a -s "-screen 0 1920x1080x24")
      endif()
      add_test(NAME ${run} COMMAND ${command} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
      string(REGEX MATCH "(cpu|cuda)$" backend ${run})
      set_tests_properties(${run} PROPERTIES ENVIRONMENT "LARMOR_TEST_BACKEND=${backend};LARMOR_SAMPLES=${LARMOR_SAMPLES}")
      if(backend STREQUAL cuda)
        set_tests_properties(${run} PROPERTIES SKIP_REGULAR_EXPRESSION "SKIP +: [^\n]*initTestCase")
      endif()
    endforeach()
  endforeach()
  add_custom_target(${program}_moc DEPENDS ${generated})
  add_dependencies(${program} ${program}_moc)
endfunction()

file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/moc)

larmor_tests(tests-inputs USES larmor_testing larmor_fuzz_targets HDF5::HDF5 ZLIB::ZLIB
  ONCE
    formats/test_grid_files.cpp
    formats/test_openpmd.cpp
    formats/test_saved_files.cpp
    formats/test_tables.cpp
    formula/test_parser.cpp
    fuzz/test_mutations.cpp
    scene/test_quantities.cpp
    scene/test_scene.cpp
    scene/test_text_editor.cpp
    scene/test_timeline.cpp
  ON_EACH_BACKEND
    formats/test_fusion_files.cpp
    formats/test_maps.cpp
    formats/test_particle_files.cpp
    formats/test_radio_frequency.cpp
    formats/test_stellarators.cpp
    formula/test_programs.cpp
    scene/test_fields.cpp
    scene/test_igrf.cpp
    scene/test_induction.cpp)

larmor_tests(tests-simulation USES larmor_testing larmor_tracing hwy::hwy
  ONCE
    kernel/test_physics.cpp
    simulation/test_plan.cpp
  ON_EACH_BACKEND
    diagnostics/test_diagnostics.cpp
    diagnostics/test_tallies.cpp
    processes/test_coulomb.cpp
    processes/test_gas.cpp
    processes/test_processes.cpp
    processes/test_radiation.cpp
    simulation/test_beams.cpp
    simulation/test_births.cpp
    simulation/test_centres.cpp
    simulation/test_fast_paths.cpp
    simulation/test_meshes.cpp
    simulation/test_model_orbits.cpp
    simulation/test_orbits.cpp
    simulation/test_own_steps.cpp
    simulation/test_own_times.cpp
    simulation/test_simulation.cpp
    simulation/test_splatter.cpp
    simulation/test_theory.cpp
    simulation/test_rounding_trial.cpp
    simulation/test_wall_loads.cpp
    simulation/test_walls.cpp
    solvers/test_electrodes.cpp
    solvers/test_space_charge.cpp
    tracing/test_tracing.cpp)
target_compile_definitions(tests-simulation PRIVATE LARMOR_HAS_MPI=$<BOOL:${MPI_C_FOUND}>)
add_dependencies(tests-simulation larmor-cli)

larmor_tests(tests-commands USES larmor_testing larmor_output larmor_lab HDF5::HDF5
  ONCE
    cli/test_kept_files.cpp
    lab/test_findings.cpp
    output/test_series.cpp
  ON_EACH_BACKEND
    cli/test_bench.cpp
    cli/test_centre_files.cpp
    cli/test_commands.cpp
    cli/test_long_runs.cpp
    cli/test_loss_studies.cpp
    lab/test_studies.cpp)
target_compile_definitions(tests-commands PRIVATE LARMOR_HAS_MPI=$<BOOL:${MPI_C_FOUND}>)
add_dependencies(tests-commands larmor-cli)

# Ranks spin while they wait, so beside another test they take three times as long.
set_tests_properties(test_long_runs.cpu PROPERTIES PROCESSORS 2)

larmor_tests(tests-library USES larmor_test_main Larmor::compute ON_EACH_BACKEND larmor/test_tracer.cpp)
add_executable(example_trace ${PROJECT_SOURCE_DIR}/examples/trace/trace.cpp)
set_target_properties(example_trace PROPERTIES CXX_STANDARD 17)
target_link_libraries(example_trace PRIVATE Larmor::compute)
add_test(NAME example_trace COMMAND example_trace)

if(LARMOR_PYTHON_MODULE)
  foreach(backend cpu cuda)
    # ./dev test names an interpreter that has the packages of requirements.txt.
    add_test(NAME python.${backend} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
      COMMAND sh -c "exec \"\${LARMOR_PYTHON:-python3}\" -B -m pytest -q tests/python")
    set_tests_properties(python.${backend} PROPERTIES SKIP_RETURN_CODE 77 COST 40
      ENVIRONMENT "LARMOR_TEST_BACKEND=${backend};PYTHONPATH=${PROJECT_BINARY_DIR}/python;LARMOR_CLI=$<TARGET_FILE:larmor-cli>")
  endforeach()
endif()

if(LARMOR_HAS_CUDA)
  larmor_tests(tests-kernels USES larmor_testing larmor_lab ONCE cuda/test_nvrtc.cpp ON_EACH_BACKEND lab/test_sources.cpp)
  target_compile_definitions(tests-kernels PRIVATE LARMOR_NVCC="${CMAKE_CUDA_COMPILER}")
  if(LARMOR_CCACHE)
    set_property(TEST test_sources.cpu APPEND PROPERTY ENVIRONMENT LARMOR_COMPILER_CACHE=${LARMOR_CCACHE})
  endif()
  set_tests_properties(test_sources.cpu PROPERTIES COST 100)
  set(cuda_runtime CUDA::cudart_static)
endif()

if(LARMOR_GUI)
  larmor_tests(tests-window WINDOW USES larmor_testing larmor_gui ${cuda_runtime}
    ONCE
      cli/test_manual.cpp
      cli/test_promises.cpp
      gui/test_notes.cpp
    ON_EACH_BACKEND
      gui/test_data_files.cpp
      gui/test_document.cpp
      gui/test_editing.cpp
      gui/test_exploring.cpp
      gui/test_failures.cpp
      gui/test_frames.cpp
      gui/test_lab_page.cpp
      gui/test_layout.cpp
      gui/test_lecture.cpp
      gui/test_physics_panels.cpp
      gui/test_plots.cpp
      gui/test_random_actions.cpp
      gui/test_render.cpp
      gui/test_saving.cpp
      gui/test_view.cpp
      gui/test_window.cpp)
  target_compile_definitions(tests-window PRIVATE LARMOR_HAS_CUDA=$<BOOL:${LARMOR_HAS_CUDA}>)
  add_dependencies(tests-window larmor larmor-cli)
  # The driver fails on a hang by itself, and QtTest's five minutes are too few on a busy machine.
  set_property(TEST test_random_actions.cpu test_random_actions.cuda APPEND PROPERTY ENVIRONMENT QTEST_FUNCTION_TIMEOUT=1800000)
  set_property(TEST test_random_actions.cpu APPEND PROPERTY ENVIRONMENT LARMOR_TEST_ACTIONS=300)
  # These read no pixel of the view, and Mesa would spend half their time on filling it.
  set_property(TEST test_data_files.cpu test_document.cpu test_failures.cpu test_lab_page.cpu test_layout.cpu test_lecture.cpu
    test_physics_panels.cpu test_random_actions.cpu test_saving.cpu test_window.cpu APPEND PROPERTY ENVIRONMENT LP_NO_RAST=1)
  # Under another name, Mesa passes for a card, so the view shows textures.
  add_test(NAME test_frames.textures COMMAND xvfb-run -n 90 -a -s "-screen 0 1920x1080x24" $<TARGET_FILE:tests-window> test_frames)
  set_tests_properties(test_frames.textures PROPERTIES ENVIRONMENT "LARMOR_TEST_BACKEND=cpu;force_gl_renderer=card")
  # One fills the card, and the other watches its free memory.
  set_tests_properties(test_failures.cuda test_random_actions.cuda PROPERTIES RUN_SERIAL ON)
  # The longest start first, so that no core waits at the end.
  set_tests_properties(test_random_actions.cpu test_window.cpu test_physics_panels.cpu test_exploring.cpu test_render.cpu
    PROPERTIES COST 50)
endif()
if(LARMOR_GUI AND CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
  set(handovers ${CMAKE_CURRENT_SOURCE_DIR}/thread_sanitizer/qt_handovers.cpp)
  target_sources(larmor_gui PRIVATE ${handovers})
  file(STRINGS ${handovers} wrapped REGEX "^LARMOR_WRAP")
  list(TRANSFORM wrapped REPLACE "^[^,]*, ([A-Za-z0-9_]+).*" "LINKER:--wrap=\\1")
  target_link_options(larmor_gui INTERFACE ${wrapped})
endif()
