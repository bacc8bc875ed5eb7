rundiff_library(journal)
target_link_libraries(rundiff_journal PUBLIC rundiff::run)
