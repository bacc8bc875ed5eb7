rundiff_library(plot)
target_link_libraries(rundiff_plot PUBLIC rundiff::compare PRIVATE Qt6::Core TBB::tbb)
# -O2 does not vectorize this file's loops.
set_source_files_properties(heatmap.cpp PROPERTIES COMPILE_OPTIONS -O3)
