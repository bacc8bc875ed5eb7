rundiff_library(trace)
target_link_libraries(rundiff_trace PUBLIC rundiff::fingerprint rundiff::journal)
