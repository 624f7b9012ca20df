# Each source folder is part of the library.
file(GLOB sources CONFIGURE_DEPENDS */*.c backend/*/*.c compile/*/*.c facts/*/*.c)
add_library(gantry_objects OBJECT ${sources})
target_include_directories(gantry_objects PRIVATE . ../include)
set_target_properties(gantry_objects PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

gantry_embed(gantry_objects gantry_embedded_kernel_h ../include/gantry/kernel.h)
gantry_embed(gantry_objects gantry_embedded_launch_header_h compile/launch_header.h)
gantry_embed(gantry_objects gantry_embedded_scratch_zones compile/findings.h compile/device/scratch_zones.h)
gantry_embed(gantry_objects gantry_embedded_inspector compile/findings.h layers/device/zones.h)
include(compile/opencl_c/embed.cmake)
include(compile/cuda_cxx/embed.cmake)
include(backend/cpu/embed.cmake)
include(backend/cuda/embed.cmake)
include(backend/hip/embed.cmake)

add_library(gantry SHARED $<TARGET_OBJECTS:gantry_objects>)
add_library(gantry_static STATIC $<TARGET_OBJECTS:gantry_objects>)
set_target_properties(gantry PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
foreach(library gantry gantry_static)
  target_include_directories(${library} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
  # Both are part of the C library itself since glibc 2.34.
  target_link_libraries(${library} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
  set_target_properties(${library} PROPERTIES OUTPUT_NAME gantry
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}" ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endforeach()
set_target_properties(gantry_static PROPERTIES EXPORT_NAME static)
add_library(gantry::gantry ALIAS gantry)
add_library(gantry::static ALIAS gantry_static)
