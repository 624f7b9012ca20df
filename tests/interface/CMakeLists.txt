# What a program that uses Gantry sees of it: the headers and the shared library.
set(strict -fsyntax-only -Wall -Wextra -Wpedantic -Wconversion -Werror "-I${PROJECT_SOURCE_DIR}/include")

gantry_add_test(interface.c11 "${CMAKE_C_COMPILER}" -std=c11 ${strict} "${CMAKE_CURRENT_SOURCE_DIR}/user.c")

if(GANTRY_CXX)
  gantry_add_test(interface.cxx17 "${GANTRY_CXX}" -std=c++17 ${strict} "${CMAKE_CURRENT_SOURCE_DIR}/user.cpp")
else()
  gantry_skip_uninstalled(interface.cxx17 "a C++ compiler")
endif()

# A sanitized library needs the sanitizers' own libraries, and exports their marks.
if(NOT GANTRY_SANITIZE)
  gantry_add_test(interface.shared_library "${CMAKE_COMMAND}" "-DLIBRARY=$<TARGET_FILE:gantry>"
    "-DINCLUDE=${PROJECT_SOURCE_DIR}/include" "-DNM=${CMAKE_NM}" "-DOBJDUMP=${CMAKE_OBJDUMP}"
    -P "${CMAKE_CURRENT_SOURCE_DIR}/shared_library.cmake")

  # The record is of a 64-bit build by GCC, read from its debugging information.
  find_program(GANTRY_ABIDIFF abidiff)
  if(NOT GANTRY_ABIDIFF)
    gantry_skip_uninstalled(interface.abi "abigail-tools")
  elseif(NOT CMAKE_BUILD_TYPE MATCHES Deb OR NOT CMAKE_C_COMPILER_ID STREQUAL GNU)
    gantry_skip_test(interface.abi "needs a build by GCC with debugging information")
  else()
    gantry_add_test(interface.abi "${PROJECT_SOURCE_DIR}/scripts/abi" check $<TARGET_FILE:gantry>)
  endif()
endif()
