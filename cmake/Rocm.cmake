# Finds the parts of ROCm that the tests use. Gantry itself builds without them.

find_path(GANTRY_HIP_HEADERS hip/hip_runtime_api.h HINTS ENV ROCM_PATH PATHS /opt/rocm PATH_SUFFIXES include)
if(GANTRY_HIP_HEADERS)
  file(STRINGS "${GANTRY_HIP_HEADERS}/hip/hip_version.h" major_line REGEX "define HIP_VERSION_MAJOR")
  string(REGEX MATCH "[0-9]+" GANTRY_HIP_HEADERS_MAJOR "${major_line}")

  # These belong with the headers. Early releases of ROCm 5 have hiprtc inside the runtime.
  set(beside "${GANTRY_HIP_HEADERS}/../lib")
  find_library(GANTRY_HIP_RUNTIME amdhip64 HINTS "${beside}")
  find_library(GANTRY_HIPRTC_OF_HEADERS NAMES hiprtc amdhip64 NAMES_PER_DIR HINTS "${beside}")
  find_library(GANTRY_COMGR amd_comgr HINTS "${beside}")
  find_path(GANTRY_COMGR_HEADERS amd_comgr.h HINTS "${GANTRY_HIP_HEADERS}" PATH_SUFFIXES amd_comgr)
endif()

find_library(GANTRY_HIP_5 libamdhip64.so.5)
find_library(GANTRY_HIPRTC_6 libhiprtc.so.6 HINTS ENV GANTRY_HIP_PREFIX ENV ROCM_PATH PATHS /opt/rocm PATH_SUFFIXES lib)
