rundiff_library(supervision)
target_link_libraries(rundiff_supervision PUBLIC rundiff::store Qt6::Core PRIVATE rundiff::journal)
