find_package(Crc32c REQUIRED)

rundiff_test(events rundiff::import Crc32c::crc32c)
rundiff_test(layouts rundiff::import Crc32c::crc32c)
rundiff_test(reallogs rundiff::import)
rundiff_test(text rundiff::import)

add_executable(bench-write-events EXCLUDE_FROM_ALL writeevents.cpp)
target_link_libraries(bench-write-events PRIVATE rundiff::run Crc32c::crc32c)
set_target_properties(bench-write-events PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
add_dependencies(benchmarks bench-write-events)
