rundiff_program(rundiff-worker)
target_link_libraries(rundiff-worker PRIVATE rundiff::train)
