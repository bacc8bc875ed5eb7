find_package(Qt6 REQUIRED COMPONENTS Test)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(CMAKE_AUTOMOC ON)
# Optimizing the tests' own code takes longer than running it.
if(NOT RUNDIFF_SANITIZER)
    add_compile_options(-O0)
endif()

# Qt defines each test's directories for QFINDTESTDATA, which no test uses; they would not match the precompiled header.
get_target_property(definitions Qt6::Test INTERFACE_COMPILE_DEFINITIONS)
list(FILTER definitions EXCLUDE REGEX QT_TESTCASE_)
set_target_properties(Qt6::Test PROPERTIES INTERFACE_COMPILE_DEFINITIONS "${definitions}")

add_library(rundiff_testsupport STATIC support/fixtures.cpp)
target_link_libraries(rundiff_testsupport PUBLIC rundiff::run Qt6::Test)
target_precompile_headers(rundiff_testsupport PRIVATE
    <QJsonArray> <QJsonDocument> <QJsonObject> <QProcess> <QRegularExpression> <QTest>
    <filesystem> <format> <fstream> <random> <ranges> <set> <sstream> <thread>)
set_source_files_properties(support/fixtures.cpp PROPERTIES COMPILE_DEFINITIONS
    "RUNDIFF_PROGRAMS=\"${PROJECT_BINARY_DIR}/bin\";RUNDIFF_SOURCES=\"${PROJECT_SOURCE_DIR}\";RUNDIFF_PYTHON=\"${Python3_EXECUTABLE}\"")

# CMake warns of each target that reuses a precompiled header which is switched off, as it is for linting.
function(rundiff_reuse_headers target owner)
    if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
        target_precompile_headers(${target} REUSE_FROM ${owner})
    endif()
endfunction()

# rundiff_test(NAME LIBRARIES...): the Qt Test suite NAME_test.cpp of this directory, known to ctest as DIRECTORY/NAME.
function(rundiff_test name)
    get_filename_component(directory ${CMAKE_CURRENT_SOURCE_DIR} NAME)
    set(target test_${directory}_${name})
    add_executable(${target} ${name}_test.cpp)
    target_link_libraries(${target} PRIVATE rundiff_testsupport ${ARGN})
    # Other flags, such as Qt Widgets' definitions, would not match the shared precompiled header.
    if(NOT directory STREQUAL "widgets")
        rundiff_reuse_headers(${target} rundiff_testsupport)
    endif()
    add_test(NAME ${directory}/${name} COMMAND ${target})
    set_tests_properties(${directory}/${name} PROPERTIES TIMEOUT 1800 ENVIRONMENT
        "QT_QPA_PLATFORM=offscreen;QTEST_FUNCTION_TIMEOUT=600000;LC_ALL=C.UTF-8;RUNDIFF_LANGUAGE=en;XDG_STATE_HOME=${PROJECT_BINARY_DIR}/state;RUNDIFF_LIBRARY=${PROJECT_BINARY_DIR}/lib/rundiff")
endfunction()

add_custom_target(benchmarks)

foreach(directory base settings run fingerprint journal trace probe train import fuzz store ingest compare diagnose plot
               report command supervision plan jobs replay bisect translations widgets cli python packaging docs bench)
    add_subdirectory(${directory})
endforeach()
if(RUNDIFF_SANITIZER)
    add_subdirectory(sanitizers)
endif()
