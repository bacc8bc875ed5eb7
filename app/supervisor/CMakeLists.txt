# The parent process of a recorded command, and the library preloaded into it. Both are installed in ../lib/rundiff.
add_executable(rundiff-supervisor children.cpp outputpump.cpp signalforwarder.cpp supervisor.cpp)
rundiff_configure_target(rundiff-supervisor)
target_link_libraries(rundiff-supervisor PRIVATE rundiff::supervision rundiff::journal)
set_property(TARGET rundiff-supervisor APPEND PROPERTY INSTALL_RPATH $ORIGIN/../../${CMAKE_INSTALL_LIBDIR})
add_library(rundiff-writes MODULE environment.cpp protection.cpp writeinterposer.cpp)
target_include_directories(rundiff-writes PRIVATE ${PROJECT_SOURCE_DIR})
# It is loaded into arbitrary programs, so it must not depend on a C++ runtime.
target_compile_options(rundiff-writes PRIVATE -fno-exceptions -fno-rtti -fno-sanitize=all -U_FORTIFY_SOURCE)
target_link_options(rundiff-writes PRIVATE -fno-sanitize=all LINKER:--no-undefined)
target_link_libraries(rundiff-writes PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(rundiff-writes PROPERTIES LINKER_LANGUAGE C)
set_target_properties(rundiff-supervisor rundiff-writes PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/rundiff LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/rundiff)
add_dependencies(rundiff_jobs rundiff-supervisor rundiff-writes probe)
install(TARGETS rundiff-supervisor rundiff-writes DESTINATION lib/rundiff)
