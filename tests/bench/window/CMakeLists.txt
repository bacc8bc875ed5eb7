find_package(Qt6 REQUIRED COMPONENTS Charts)

add_executable(bench-window EXCLUDE_FROM_ALL frames.cpp main.cpp memory.cpp stalls.cpp tail_latency.cpp)
target_link_libraries(bench-window PRIVATE rundiff::translations rundiff::widgets Qt6::Charts Qt6::Test)
set_target_properties(bench-window PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
add_dependencies(benchmarks bench-window)
