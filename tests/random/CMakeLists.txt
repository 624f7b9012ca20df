find_program(GANTRY_CSMITH csmith)
find_path(GANTRY_CSMITH_HEADERS csmith.h PATH_SUFFIXES csmith)
if(NOT GANTRY_CSMITH OR NOT GANTRY_CSMITH_HEADERS)
  gantry_skip_uninstalled(random "csmith and its headers")
  return()
endif()

add_executable(random_programs programs.c)
target_include_directories(random_programs PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(random_programs PRIVATE gantry_conformance)
target_compile_definitions(random_programs PRIVATE "TEST_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\""
  "CSMITH=\"${GANTRY_CSMITH}\"" "CSMITH_HEADERS=\"${GANTRY_CSMITH_HEADERS}\"" "HOST_COMPILER=\"${CMAKE_C_COMPILER}\"")

gantry_add_test(random.cpu random_programs --device cpu 1 8)
gantry_add_test(random.cuda:0 random_programs --device cuda:0 1 8)
gantry_add_test(random.hip:0 random_programs --device hip:0 1 8)

if(GANTRY_POCL_ICD)
  gantry_add_test(random.pocl random_programs --device opencl:0 1 4 -w)
  gantry_use_opencl_driver(random.pocl "${GANTRY_POCL_ICD}")
else()
  gantry_skip_uninstalled(random.pocl PoCL)
endif()

if(TARGET CUDA::nvrtc)
  gantry_add_test(random.nvrtc random_programs --for sm_90 6 7)
else()
  gantry_skip_uninstalled(random.nvrtc NVRTC)
endif()
