rundiff_library(jobs)
target_link_libraries(rundiff_jobs
    PUBLIC rundiff::plan rundiff::supervision
    PRIVATE rundiff::compare nlohmann_json::nlohmann_json)
set_target_properties(rundiff_jobs PROPERTIES AUTOMOC ON)
