rundiff_library(run)
target_link_libraries(rundiff_run PUBLIC rundiff::settings)
