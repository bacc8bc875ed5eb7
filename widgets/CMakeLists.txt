find_package(Qt6 REQUIRED COMPONENTS Widgets Charts Svg Concurrent)

rundiff_library(widgets)
set_target_properties(rundiff_widgets PROPERTIES AUTOMOC ON)
target_link_libraries(rundiff_widgets
    PUBLIC rundiff::bisect rundiff::jobs rundiff::plot rundiff::report rundiff::translations Qt6::Widgets
    PRIVATE rundiff::replay rundiff::resources Qt6::Charts Qt6::Concurrent Qt6::Svg TBB::tbb nlohmann_json::nlohmann_json)
# -O2 does not vectorize this file's pixel loops.
set_source_files_properties(charts/columncanvas.cpp PROPERTIES COMPILE_OPTIONS -O3)
