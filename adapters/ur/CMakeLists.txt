# The Unified Runtime adapter, which needs the headers of DPC++ 2025.3.
execute_process(COMMAND "${PROJECT_SOURCE_DIR}/scripts/install-packages" --prefix OUTPUT_VARIABLE packages
  OUTPUT_STRIP_TRAILING_WHITESPACE)
find_path(GANTRY_DPCPP_DIR include/ur_api_funcs.def PATHS ENV CMPLR_ROOT ENV CONDA_PREFIX "${packages}/sycl"
  NO_DEFAULT_PATH DOC "The folder in which DPC++ 2025.3 is installed")
if(GANTRY_DPCPP_DIR)
  file(STRINGS "${GANTRY_DPCPP_DIR}/include/ur_api_funcs.def" functions REGEX "^_UR_API")
  string(SHA1 digest "${functions}")
endif()
if(NOT digest STREQUAL "a9f69d4a9ebc9eb250577c261b7b545d1068c2b7")
  message(STATUS "DPC++ 2025.3 was not found, so the adapter for SYCL is left out")
  unset(GANTRY_DPCPP_DIR CACHE)
  return()
endif()

# The rest of that folder would hide the system's own headers.
foreach(header ur_api.h ur_api_funcs.def)
  configure_file("${GANTRY_DPCPP_DIR}/include/${header}" include/${header} COPYONLY)
endforeach()
add_library(ur_headers INTERFACE)
target_include_directories(ur_headers SYSTEM INTERFACE "${CMAKE_CURRENT_BINARY_DIR}/include")

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(ur_adapter_gantry MODULE ${sources})
target_link_libraries(ur_adapter_gantry PRIVATE gantry::gantry ur_headers Threads::Threads ${CMAKE_DL_LIBS})
# UR fixes the signatures, and its header needs C23's attributes.
target_compile_options(ur_adapter_gantry PRIVATE -Wno-unused-parameter -Wno-missing-field-initializers)
# The loader closes its adapters, but devices stay open until the process ends.
target_link_options(ur_adapter_gantry PRIVATE LINKER:-z,nodelete)
set_target_properties(ur_adapter_gantry PROPERTIES C_STANDARD 23 C_VISIBILITY_PRESET hidden INSTALL_RPATH "$ORIGIN"
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# Programs that DPC++ builds can't load a sanitized library.
set(cpu_driver "${GANTRY_DPCPP_DIR}/etc/OpenCL/vendors/intel-ocl-cpu.icd")
if(EXISTS "${GANTRY_DPCPP_DIR}/bin/icpx" AND EXISTS "${cpu_driver}" AND NOT GANTRY_SANITIZE)
  set(GANTRY_RUNS_SYCL ON PARENT_SCOPE)
endif()
