rundiff_library(command)
target_link_libraries(rundiff_command PUBLIC rundiff::run Qt6::Core)
