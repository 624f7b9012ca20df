# The program behind `gantry lower`, and the same pass as a plugin for opt. Nothing else in Gantry links LLVM.
find_program(GANTRY_LLVM_CONFIG NAMES llvm-config-22 llvm-config DOC "llvm-config of LLVM 22")
if(GANTRY_LLVM_CONFIG)
  foreach(question version includedir libdir bindir)
    execute_process(COMMAND "${GANTRY_LLVM_CONFIG}" --${question} OUTPUT_VARIABLE llvm_${question}
      OUTPUT_STRIP_TRAILING_WHITESPACE)
  endforeach()
endif()
if(llvm_version MATCHES "^22\\." AND EXISTS "${llvm_includedir}/llvm-c/Core.h")
  find_library(GANTRY_LLVM_LIBRARY NAMES LLVM-22 LLVM PATHS "${llvm_libdir}" NO_DEFAULT_PATH)
else()
  # So that the next run looks again, once LLVM 22 is installed beside an older one.
  unset(GANTRY_LLVM_CONFIG CACHE)
  unset(GANTRY_LLVM_LIBRARY CACHE)
endif()
if(NOT GANTRY_LLVM_LIBRARY)
  message(STATUS "LLVM 22 was not found, so `gantry lower` is left out")
  return()
endif()
set(GANTRY_LLVM_TOOLS "${llvm_bindir}" PARENT_SCOPE)

file(GLOB pass_sources CONFIGURE_DEPENDS *.c)
file(GLOB program_sources CONFIGURE_DEPENDS program/*.c)

add_library(gantry_lower_pass OBJECT ${pass_sources})
target_include_directories(gantry_lower_pass PUBLIC . ../src)
target_include_directories(gantry_lower_pass SYSTEM PUBLIC "${llvm_includedir}")
target_link_libraries(gantry_lower_pass PUBLIC gantry::static "${GANTRY_LLVM_LIBRARY}")
set_target_properties(gantry_lower_pass PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

add_executable(gantry_lower ${program_sources})
target_link_libraries(gantry_lower PRIVATE gantry_lower_pass)
target_compile_definitions(gantry_lower PRIVATE "GANTRY_LLVM_TOOLS=\"${llvm_bindir}\"")
set_target_properties(gantry_lower PROPERTIES OUTPUT_NAME gantry-lower RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}"
  INSTALL_RPATH_USE_LINK_PATH ON)

# opt can't load a sanitized library.
if(GANTRY_SANITIZE)
  return()
endif()
include(CheckLanguage)
check_language(CXX)
if(NOT CMAKE_CXX_COMPILER)
  return()
endif()
enable_language(CXX)
add_library(gantry_lower_plugin MODULE plugin.cpp)
target_link_libraries(gantry_lower_plugin PRIVATE gantry_lower_pass)
target_compile_definitions(gantry_lower_plugin PRIVATE "GANTRY_LOWER_VERSION=\"${PROJECT_VERSION}\"")
target_compile_options(gantry_lower_plugin PRIVATE -fno-rtti -g0)
target_link_options(gantry_lower_plugin PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(gantry_lower_plugin PROPERTIES PREFIX "" OUTPUT_NAME gantry-lower-plugin CXX_STANDARD 17
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
