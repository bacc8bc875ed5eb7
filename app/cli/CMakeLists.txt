find_package(CLI11 2.3 REQUIRED)

rundiff_program(rundiff)
target_link_libraries(rundiff PRIVATE CLI11::CLI11 rundiff::bisect rundiff::jobs rundiff::report rundiff::translations)
target_link_libraries(rundiff PRIVATE rundiff::replay nlohmann_json::nlohmann_json)
