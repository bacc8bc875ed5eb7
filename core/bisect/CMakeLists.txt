rundiff_library(bisect)
target_link_libraries(rundiff_bisect PUBLIC rundiff::compare rundiff::plan)
