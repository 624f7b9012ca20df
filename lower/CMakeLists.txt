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
foreach(name arena buffer error file heap name_index process)
  list(APPEND pass_sources ../src/base/${name}.c)
endforeach()

add_library(gantry_llvm INTERFACE)
target_include_directories(gantry_llvm INTERFACE . ../src ../include)
target_include_directories(gantry_llvm SYSTEM INTERFACE "${llvm_includedir}")
target_link_libraries(gantry_llvm INTERFACE "${GANTRY_LLVM_LIBRARY}" Threads::Threads)

add_executable(gantry_lower ${pass_sources} ${program_sources})
target_link_libraries(gantry_lower PRIVATE gantry_llvm)
target_compile_definitions(gantry_lower PRIVATE "GANTRY_LLVM_TOOLS=\"${llvm_bindir}\"")
set_target_properties(gantry_lower PROPERTIES OUTPUT_NAME gantry-lower RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}"
  INSTALL_RPATH_USE_LINK_PATH ON)

include(CheckLanguage)
check_language(CXX)
if(NOT CMAKE_CXX_COMPILER)
  return()
endif()
enable_language(CXX)
add_library(gantry_lower_plugin MODULE plugin.cpp ${pass_sources})
target_link_libraries(gantry_lower_plugin PRIVATE gantry_llvm)
target_compile_definitions(gantry_lower_plugin PRIVATE "GANTRY_LOWER_VERSION=\"${PROJECT_VERSION}\"")
# opt can't load a sanitized library.
target_compile_options(gantry_lower_plugin PRIVATE -fno-sanitize=all "$<$<COMPILE_LANGUAGE:CXX>:-fno-rtti;-g0>")
target_link_options(gantry_lower_plugin PRIVATE -fno-sanitize=all)
set_target_properties(gantry_lower_plugin PROPERTIES PREFIX "" OUTPUT_NAME gantry-lower-plugin CXX_STANDARD 17
  C_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
