# Functions that define the project's targets and install components.

add_custom_target(programs)

# Most of a source file's compile time goes to headers and to templates that its neighbors instantiate too.
option(RUNDIFF_UNITY_BUILD "Compile each target's sources in batches" ON)
set(RUNDIFF_UNITY_BATCH_SIZE 12)

# rundiff_find_sources(VARIABLE [EXCLUDE_REGEX]): the C++ files in and below the current directory.
function(rundiff_find_sources variable)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp *.h)
    if(ARGN)
        list(FILTER sources EXCLUDE REGEX ${ARGN})
    endif()
    set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# rundiff_configure_target(TARGET): sets the include path and the unity build, for which file-local names must be unique.
function(rundiff_configure_target target)
    target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
    set_target_properties(${target} PROPERTIES
        UNITY_BUILD ${RUNDIFF_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE ${RUNDIFF_UNITY_BATCH_SIZE})
endfunction()

# rundiff_library(NAME [EXCLUDE_REGEX]): the static library rundiff::NAME, from the current directory's sources.
function(rundiff_library name)
    rundiff_find_sources(sources ${ARGN})
    add_library(rundiff_${name} STATIC ${sources})
    add_library(rundiff::${name} ALIAS rundiff_${name})
    rundiff_configure_target(rundiff_${name})
endfunction()

# rundiff_program(NAME): an installed program, from the current directory's sources. Programs find each other in bin/.
function(rundiff_program name)
    rundiff_find_sources(sources)
    add_executable(${name} ${sources})
    rundiff_configure_target(${name})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    set_property(TARGET ${name} APPEND PROPERTY INSTALL_RPATH $ORIGIN/../${CMAKE_INSTALL_LIBDIR})
    add_dependencies(programs ${name})
    install(TARGETS ${name})
endfunction()

# rundiff_component(NAME DIRECTORIES...): adds the directories, whose files `cmake --install --component NAME` installs.
function(rundiff_component name)
    set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME ${name})
    foreach(directory ${ARGN})
        add_subdirectory(${directory})
    endforeach()
endfunction()
