# The probe and its library, as one directory for any Python's PYTHONPATH.
set(probe_directory lib/rundiff/probe)

# The library uses the stable ABI of the interpreter that loads it, so any version's headers work.
find_package(Python3 3.7 COMPONENTS Interpreter Development.Module)
if(NOT Python3_FOUND)
    if(RUNDIFF_VIEWER OR SKBUILD)
        message(FATAL_ERROR "The probe needs Python's headers, as in Debian's python3-dev")
    endif()
    # The worker has to build on a node that lacks them.
    return()
endif()

rundiff_find_sources(sources)
add_library(rundiff_probe MODULE ${sources})
rundiff_configure_target(rundiff_probe)
target_link_libraries(rundiff_probe PRIVATE rundiff::trace Python3::Module)
# The user's process may hold an older libstdc++, and must not see ours.
target_link_options(rundiff_probe PRIVATE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)
set_target_properties(rundiff_probe PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${probe_directory}/rundiff_probe
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON)
install(TARGETS rundiff_probe LIBRARY DESTINATION ${probe_directory}/rundiff_probe)

set(python_directory ${PROJECT_SOURCE_DIR}/resources/probe)
file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${python_directory} ${python_directory}/*.py)
foreach(module ${modules})
    set(copy ${PROJECT_BINARY_DIR}/${probe_directory}/${module})
    add_custom_command(OUTPUT ${copy} DEPENDS ${python_directory}/${module}
                       COMMAND ${CMAKE_COMMAND} -E copy ${python_directory}/${module} ${copy})
    list(APPEND copies ${copy})
    cmake_path(GET module PARENT_PATH package)
    install(FILES ${python_directory}/${module} DESTINATION ${probe_directory}/${package})
endforeach()
add_custom_target(probe ALL DEPENDS rundiff_probe ${copies})
add_dependencies(programs probe)
