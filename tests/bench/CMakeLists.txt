# Overrides the tests' -O0.
add_compile_options(-O2)

add_subdirectory(window)

add_executable(bench-fingerprint EXCLUDE_FROM_ALL fingerprint.cpp)
target_link_libraries(bench-fingerprint PRIVATE rundiff::fingerprint)
set_target_properties(bench-fingerprint PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
add_dependencies(benchmarks bench-fingerprint)

add_executable(bench-trace EXCLUDE_FROM_ALL trace.cpp)
set_target_properties(bench-trace PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
target_link_libraries(bench-trace PRIVATE rundiff::trace)
add_dependencies(benchmarks bench-trace)

add_executable(bench-verdicts EXCLUDE_FROM_ALL verdicts.cpp)
set_target_properties(bench-verdicts PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
target_link_libraries(bench-verdicts PRIVATE rundiff::compare)
add_dependencies(benchmarks bench-verdicts)
