add_library(example_sparse STATIC sparse/matrix.c sparse/matrix_market.c)
target_include_directories(example_sparse PUBLIC .)
target_link_libraries(example_sparse PUBLIC m)

foreach(example saxpy reduction element_types solver)
  add_executable(${example} ${example}.c)
  target_compile_definitions(${example} PRIVATE "KERNEL_DIRECTORY=\"${CMAKE_CURRENT_SOURCE_DIR}/kernels\"")
  target_link_libraries(${example} PRIVATE gantry::gantry)
endforeach()
target_link_libraries(solver PRIVATE example_sparse)

# Each example checks its own result, so running it is its test.
function(add_example_test name device example)
  gantry_add_test(${name} sh "${CMAKE_CURRENT_SOURCE_DIR}/tests/on-device.sh" $<TARGET_FILE:gantry_cli> ${device}
    $<TARGET_FILE:${example}> ${ARGN})
endfunction()

set(small_solver --poisson 20)
foreach(device cpu cuda:0)
  string(REGEX REPLACE ":.*" "" backend ${device})
  add_example_test(examples.${backend}.saxpy ${device} saxpy)
  add_example_test(examples.${backend}.reduction ${device} reduction)
  add_example_test(examples.${backend}.element_types ${device} element_types)
  add_example_test(examples.${backend}.solver.poisson ${device} solver --poisson 50)
  foreach(mode guards full)
    foreach(name saxpy reduction solver)
      add_example_test(examples.${backend}.${name}.${mode} ${device} ${name} ${small_${name}})
      set_tests_properties(examples.${backend}.${name}.${mode} PROPERTIES FAIL_REGULAR_EXPRESSION "gantry: leak|no wait")
      set_property(TEST examples.${backend}.${name}.${mode} APPEND PROPERTY ENVIRONMENT GANTRY_CHECK=${mode})
    endforeach()
  endforeach()
  foreach(matrix 1138_bus bcsstk13)
    set(name examples.${backend}.solver.${matrix})
    if(GANTRY_MATRIX_DIR)
      add_example_test(${name} ${device} solver "${GANTRY_MATRIX_DIR}/${matrix}.mtx")
    else()
      gantry_skip_test(${name} "MATRICES names no folder with SuiteSparse's matrices")
    endif()
  endforeach()
endforeach()

find_package(MPI QUIET COMPONENTS C)
if(MPI_C_FOUND AND MPIEXEC_EXECUTABLE)
  add_executable(heat heat.c)
  gantry_embed(heat heat_source kernels/heat.c)
  target_link_libraries(heat PRIVATE gantry::gantry MPI::MPI_C m)

  function(add_heat_test name device)
    gantry_add_test(examples.${name} sh "${CMAKE_CURRENT_SOURCE_DIR}/tests/on-device.sh" $<TARGET_FILE:gantry_cli>
      ${device} "${CMAKE_CURRENT_SOURCE_DIR}/tests/heat.sh" "${MPIEXEC_EXECUTABLE}" $<TARGET_FILE:heat> ${ARGN})
    # Open MPI leaks, from libraries that it has closed by then.
    set_property(TEST examples.${name} APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
  endfunction()
  add_heat_test(cpu.heat cpu 4 301 200)
  add_heat_test(cpu.heat.thin_bands cpu 4 6 5)
  add_heat_test(cuda.heat cuda:0 2 4001 500)
else()
  gantry_skip_uninstalled(examples.heat "MPI")
endif()

# No answer in double precision is this close, so the host's check must fail.
gantry_add_test(examples.cpu.solver.missed_tolerance sh -c
  "! text=$(GANTRY_DEVICE=cpu \"$0\" --poisson 20 --tolerance 1e-30 2>&1) && echo \"$text\" | grep 'is not under 2e-30'"
  $<TARGET_FILE:solver>)

gantry_add_test_program(example_sparse_test tests/sparse.c)
target_link_libraries(example_sparse_test PRIVATE example_sparse)
gantry_add_test(examples.sparse example_sparse_test)
