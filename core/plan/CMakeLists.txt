rundiff_library(plan)
target_link_libraries(rundiff_plan PUBLIC rundiff::command rundiff::ingest PRIVATE rundiff::supervision)
