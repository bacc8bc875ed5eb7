cmake_minimum_required(VERSION 3.25)
project(Rundiff VERSION 0.1.0 DESCRIPTION "Finds where two training runs diverge" LANGUAGES C CXX)

option(RUNDIFF_VIEWER "Build rundiff and rundiff-gui, which need Qt and HDF5" ON)
option(RUNDIFF_WORKER "Build rundiff-worker, which needs only LibTorch" ON)
option(RUNDIFF_TESTS "Build the tests and benchmarks, which need both" ON)
option(RUNDIFF_FUZZERS "Build the fuzzers instead of the tests; needs Clang" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers>")
# Every shared library that a program links costs startup time, even if it is unused.
add_link_options(LINKER:--as-needed)

include(GNUInstallDirs)
include(packaging/cmake/targets.cmake)

foreach(directory base settings run fingerprint journal trace)
    add_subdirectory(core/${directory})
endforeach()
rundiff_component(probe core/probe)

if(RUNDIFF_WORKER)
    rundiff_component(worker core/train app/worker)
endif()
rundiff_component(cuda core/fingerprint/cuda)

if(RUNDIFF_VIEWER)
    find_package(Qt6 6.7 REQUIRED COMPONENTS Core)
    find_package(nlohmann_json 3.11 REQUIRED)
    find_package(TBB REQUIRED)
    add_compile_definitions(QT_NO_KEYWORDS)
    rundiff_component(viewer
        core/import core/store core/ingest core/compare core/diagnose core/plot core/report core/command core/supervision
        core/plan core/jobs core/replay core/bisect resources widgets app/supervisor app/cli app/gui translations
        packaging python)
endif()
include(packaging/cmake/archive.cmake)

if(RUNDIFF_FUZZERS)
    add_subdirectory(tests/fuzz)
elseif(RUNDIFF_TESTS AND RUNDIFF_VIEWER AND RUNDIFF_WORKER)
    enable_testing()
    add_subdirectory(tests)
endif()
