# Other tests, on a machine whose variables would each make one of them fail.
set(here "${CMAKE_CURRENT_BINARY_DIR}")
file(CONFIGURE OUTPUT headers/stdint.h CONTENT "#error CPATH reached a test\n")
set(planted "CPATH=${here}/headers" GANTRY_CC=false GANTRY_CHECK=planted GANTRY_DEVICE=planted LOCAL_RANK=planted
  POCL_DEVICES=planted CUDA_HOME=planted CUDA_VISIBLE_DEVICES=0)
set(tests cli.devices drivers.broken drivers.opencl.absent drivers.opencl.calls faults.input.pocl interface.c11
  examples.cpu.saxpy)

# NVIDIA's loader adds these drivers to those that a test names.
if(TARGET opencl_test_driver)
  list(APPEND planted OCL_ICD_FILENAMES=$<TARGET_FILE:opencl_test_driver>)
endif()
execute_process(COMMAND "${PROJECT_SOURCE_DIR}/scripts/install-packages" --prefix OUTPUT_VARIABLE packages
  OUTPUT_STRIP_TRAILING_WHITESPACE)
file(GLOB nvidias_loader "${packages}/nvidia-opencl/targets/*/lib")
if(nvidias_loader)
  list(APPEND planted "LD_LIBRARY_PATH=${nvidias_loader}")
else()
  gantry_skip_uninstalled(environment.nvidias_loader "NVIDIA's loader for OpenCL")
endif()

# From a folder of its own, the inner CTest leaves the outer one's log alone. Its lines are marked, to tell them apart.
file(CONFIGURE OUTPUT inner/CTestTestfile.cmake CONTENT [[subdirs("@PROJECT_BINARY_DIR@")]] @ONLY)
list(JOIN tests "|" tests)
gantry_add_test(environment.planted bash -o pipefail -c [["$@" | sed 's/^/> /']] bash env ${planted}
  "${CMAKE_CTEST_COMMAND}" --test-dir inner --output-on-failure --no-tests=error --tests-regex "^(${tests})$")
