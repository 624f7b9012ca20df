# The Python package. pip builds it through scikit-build-core; any other build leaves it ready to import from this
# folder's own build folder.
if(NOT SKBUILD AND NOT Python_EXECUTABLE AND EXISTS "$ENV{GANTRY_PYTHON_PREFIX}/bin/python")
  set(Python_EXECUTABLE "$ENV{GANTRY_PYTHON_PREFIX}/bin/python")
endif()
if(SKBUILD)
  find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
else()
  find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module)
endif()
if(NOT Python_FOUND)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS src/*.c src/views/*.c)
Python_add_library(gantry_python MODULE WITH_SOABI ${sources})
target_include_directories(gantry_python PRIVATE src)
target_link_libraries(gantry_python PRIVATE gantry::static)
# Another copy of Gantry in the process must not take this one's calls.
target_link_options(gantry_python PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(gantry_python PROPERTIES OUTPUT_NAME _core C_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY gantry INTERPRETER "${Python_EXECUTABLE}")

if(SKBUILD)
  install(TARGETS gantry_python DESTINATION gantry COMPONENT python)
  install(PROGRAMS $<TARGET_FILE:gantry_cli> DESTINATION "${SKBUILD_SCRIPTS_DIR}" COMPONENT python)
  return()
endif()
file(GLOB files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" gantry/*.py gantry/*.pyi gantry/py.typed)
file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/gantry")
foreach(file IN LISTS files)
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/${file}" "${CMAKE_CURRENT_BINARY_DIR}/${file}" SYMBOLIC)
endforeach()
