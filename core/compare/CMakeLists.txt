find_path(BOOST_MATH_INCLUDE_DIR boost/math/distributions/students_t.hpp REQUIRED)

rundiff_library(compare)
target_link_libraries(rundiff_compare PUBLIC rundiff::run PRIVATE Qt6::Core TBB::tbb)
target_include_directories(rundiff_compare SYSTEM PRIVATE ${BOOST_MATH_INCLUDE_DIR})
# -O2 does not vectorize this file's loops.
set_source_files_properties(seeds/rotationtest.cpp PROPERTIES COMPILE_OPTIONS -O3)
