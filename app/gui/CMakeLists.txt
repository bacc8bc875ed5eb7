rundiff_program(rundiff-gui)
target_link_libraries(rundiff-gui PRIVATE rundiff::widgets rundiff::translations)
