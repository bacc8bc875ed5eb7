rundiff_library(report)
target_link_libraries(rundiff_report
    PUBLIC rundiff::diagnose Qt6::Core
    PRIVATE rundiff::journal nlohmann_json::nlohmann_json)
