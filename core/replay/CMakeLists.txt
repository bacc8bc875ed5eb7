rundiff_library(replay)
target_link_libraries(rundiff_replay PUBLIC rundiff::compare rundiff::jobs PRIVATE nlohmann_json::nlohmann_json)
