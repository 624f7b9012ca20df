file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_executable(bench main.c ${support})
target_include_directories(bench PRIVATE .)
target_link_libraries(bench PRIVATE gantry::gantry m ${CMAKE_DL_LIBS})
target_compile_definitions(bench PRIVATE "BENCH_SOURCE_DIR=\"${CMAKE_CURRENT_SOURCE_DIR}\""
  "BENCH_BINARY_DIR=\"${CMAKE_CURRENT_BINARY_DIR}\"" "BENCH_MATRIX_DIR=\"${GANTRY_MATRIX_DIR}\"")
if(GANTRY_SANITIZE)
  target_compile_definitions(bench PRIVATE BENCH_SANITIZED)
endif()

gantry_add_test(bench.quick bench --quick --json quick.json)

if(NOT CUDAToolkit_NVCC_EXECUTABLE OR CUDAToolkit_VERSION VERSION_LESS 12.5)
  return()
endif()
file(GLOB cuda_support CONFIGURE_DEPENDS cuda/*.c)
target_sources(bench PRIVATE ${cuda_support} suites/launch.c suites/shapes.c)
target_include_directories(bench SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_compile_definitions(bench PRIVATE BENCH_HAVE_CUDA)

# The driver compiles the PTX for a GPU that has none of these architectures.
set(GANTRY_BENCH_ARCHITECTURES "80;90" CACHE STRING "The GPUs for which nvcc compiles the benchmarks' baselines")
set(targets -gencode arch=compute_75,code=compute_75)
foreach(architecture IN LISTS GANTRY_BENCH_ARCHITECTURES)
  list(APPEND targets -gencode arch=compute_${architecture},code=sm_${architecture})
endforeach()
file(GLOB baselines CONFIGURE_DEPENDS baselines/*.cu)
foreach(source IN LISTS baselines)
  get_filename_component(name "${source}" NAME_WE)
  add_custom_command(OUTPUT ${name}.fatbin DEPENDS "${source}" cuda/element.h VERBATIM
    COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" ${targets} -fatbin "${source}" -o ${name}.fatbin)
  target_sources(bench PRIVATE ${name}.fatbin)
endforeach()
