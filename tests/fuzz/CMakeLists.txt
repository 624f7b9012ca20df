# libFuzzer targets. They need clang whatever builds the rest, so targets/ is a project of its own. It leaves them in
# kit/, with their seeds and dictionaries: all that scripts/fuzz needs, here or on another machine.
file(GLOB sources CONFIGURE_DEPENDS targets/*.c)

# They bring their own sanitizers, and would be the same again.
if(GANTRY_SANITIZE)
  return()
endif()

# So that the usual warnings and lint see them too.
add_library(fuzz_sources OBJECT harness.c ${sources})
target_link_libraries(fuzz_sources PRIVATE gantry_test_support)

find_program(GANTRY_FUZZ_COMPILER clang)
if(GANTRY_FUZZ_COMPILER)
  execute_process(COMMAND "${GANTRY_FUZZ_COMPILER}" --print-runtime-dir OUTPUT_VARIABLE runtimes
    OUTPUT_STRIP_TRAILING_WHITESPACE)
  file(GLOB libfuzzer "${runtimes}/libclang_rt.fuzzer*.a")
endif()
if(NOT libfuzzer)
  gantry_skip_uninstalled(fuzz "clang and its libFuzzer")
  return()
endif()

set(kit "${CMAKE_CURRENT_BINARY_DIR}/kit")
include(ExternalProject)
ExternalProject_Add(fuzzers SOURCE_DIR "${CMAKE_CURRENT_SOURCE_DIR}/targets" BUILD_ALWAYS ON INSTALL_COMMAND ""
  CMAKE_ARGS --log-level=WARNING "-DCMAKE_C_COMPILER=${GANTRY_FUZZ_COMPILER}"
    "-DCMAKE_RUNTIME_OUTPUT_DIRECTORY=${kit}/targets")
add_custom_target(fuzz_kit ALL VERBATIM
  COMMAND "${CMAKE_COMMAND}" "-DKIT=${kit}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DGANTRY=$<TARGET_FILE:gantry_cli>"
    "-DSAMPLES=${PROJECT_BINARY_DIR}/tests/compilers" "-DLOWERED=${PROJECT_BINARY_DIR}/tests/lower/lowered"
    -P "${CMAKE_CURRENT_SOURCE_DIR}/seeds.cmake")
add_dependencies(fuzz_kit fuzzers compiler_samples)

foreach(source IN LISTS sources)
  get_filename_component(name "${source}" NAME_WE)
  gantry_add_test(fuzz.${name} "${PROJECT_SOURCE_DIR}/scripts/fuzz" --quick "${kit}" ${name})
endforeach()
