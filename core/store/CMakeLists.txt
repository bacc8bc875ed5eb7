find_package(Crc32c REQUIRED)
find_package(HighFive 3 REQUIRED)

rundiff_library(store)
target_link_libraries(rundiff_store
    PUBLIC rundiff::run
    PRIVATE Crc32c::crc32c HighFive::HighFive nlohmann_json::nlohmann_json Qt6::Core TBB::tbb)
