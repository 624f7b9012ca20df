# Gantry as other projects take it: installed and then moved, or fetched. A sanitized library would need sanitized users.
if(GANTRY_SANITIZE OR NOT GANTRY_INSTALL)
  return()
endif()

# add_install_test(CHECK PROGRAM...) runs one function of check.sh, which needs those programs.
function(add_install_test check)
  foreach(program IN LISTS ARGN)
    string(MAKE_C_IDENTIFIER "GANTRY_PROGRAM_${program}" path)
    find_program(${path} ${program})
    if(NOT ${path})
      gantry_skip_uninstalled(install.${check} ${program})
      return()
    endif()
  endforeach()
  gantry_add_test(install.${check} "${CMAKE_CURRENT_SOURCE_DIR}/check.sh" ${check} "${PROJECT_BINARY_DIR}"
    ${PROJECT_VERSION})
  if(GANTRY_CCACHE)
    set_property(TEST install.${check} APPEND PROPERTY ENVIRONMENT "CMAKE_C_COMPILER_LAUNCHER=${GANTRY_CCACHE}")
  endif()
endfunction()

add_install_test(tree)
add_install_test(manual groff)
add_install_test(pkg_config pkg-config)
add_install_test(find_package c++)
add_install_test(fetch_content git c++)

set(missing TRUE)
if(TARGET gantry_python)
  get_target_property(python gantry_python INTERPRETER)
  execute_process(COMMAND "${python}" -c "import build.env, pip, scikit_build_core" RESULT_VARIABLE missing ERROR_QUIET)
endif()
foreach(check wheel pip_git)
  if(NOT missing)
    add_install_test(${check} git)
    set_property(TEST install.${check} APPEND PROPERTY ENVIRONMENT "PYTHON=${python}")
    if(GANTRY_CCACHE) # in which the second finds what the first compiled
      set_property(TEST install.${check} PROPERTY RESOURCE_LOCK pip)
    endif()
  elseif(GANTRY_BUILD_PYTHON)
    gantry_skip_uninstalled(install.${check} "Python with pip, build and scikit-build-core")
  endif()
endforeach()

# So that the usual warnings and lint see it too.
add_executable(install_saxpy project/saxpy.c)
gantry_embed(install_saxpy saxpy_source "${PROJECT_SOURCE_DIR}/examples/kernels/saxpy.c")
target_link_libraries(install_saxpy PRIVATE gantry::gantry)
