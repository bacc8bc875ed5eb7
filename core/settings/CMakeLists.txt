rundiff_library(settings)
target_link_libraries(rundiff_settings PUBLIC rundiff::base)
