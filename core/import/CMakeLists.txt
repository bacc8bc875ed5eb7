find_package(Crc32c REQUIRED)
find_package(FastFloat REQUIRED)
find_package(LibArchive REQUIRED)
find_package(re2 REQUIRED)
find_package(simdjson REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)

set(patterns ${PROJECT_SOURCE_DIR}/resources/logpatterns.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${patterns})
file(READ ${patterns} patterns)
file(CONFIGURE OUTPUT logpatterns.inc CONTENT "R\"yaml(@patterns@)yaml\"" @ONLY)

rundiff_library(import)
target_include_directories(rundiff_import PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(rundiff_import
    PUBLIC rundiff::journal
    PRIVATE Crc32c::crc32c FastFloat::fast_float LibArchive::LibArchive Qt6::Core re2::re2 simdjson::simdjson
            ${SQLite3_LIBRARIES} TBB::tbb yaml-cpp::yaml-cpp ZLIB::ZLIB)
