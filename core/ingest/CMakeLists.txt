rundiff_library(ingest)
target_link_libraries(rundiff_ingest PUBLIC rundiff::import rundiff::store Qt6::Core PRIVATE TBB::tbb)
